"""Everyone present: their published fields, and the events of their coming, looking and going."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from eigenroom.attention.gestures import HandWatch
from eigenroom.attention.looks import Facing, LookFilter
from eigenroom.records import Body, Event, Look, Person, Point
from eigenroom.room import Attention, Screen

UNREAD_S = 0.6  # a look outlives its last reading by this long
GAP_S = 2.0  # nothing is known of the time between frames that are further apart


@dataclass(slots=True)
class _Visitor:
    entered_at_s: float
    hands: tuple[HandWatch, HandWatch]
    looks: LookFilter | None = None
    name: str | None = None


class Audience:
    def __init__(self, screen: Screen | None, attention: Attention) -> None:
        self._screen, self._dwell_s = screen, attention.dwell_s
        self._visitors: dict[int, _Visitor] = {}
        self._time_s = 0.0

    def step(
        self, time_s: float, bodies: Sequence[Body], facings: Mapping[int, Facing], names: Mapping[int, str]
    ) -> tuple[tuple[Person, ...], list[Event]]:
        """`facings` holds the heads read in this step and `names` the people known so far, both by id."""
        until_s = time_s
        if time_s - self._time_s > GAP_S:
            until_s = self._time_s
            for visitor in self._visitors.values():
                visitor.looks = None
        self._time_s = time_s
        gone = sorted(self._visitors.keys() - {body.id for body in bodies})
        events = [Event("leave", id, duration_s=until_s - self._visitors.pop(id).entered_at_s) for id in gone]
        people = tuple(self._person(time_s, body, facings.get(body.id), names.get(body.id), events) for body in bodies)
        return people, events

    def _person(
        self, time_s: float, body: Body, facing: Facing | None, name: str | None, events: list[Event]
    ) -> Person:
        if (visitor := self._visitors.get(body.id)) is None:
            hands = HandWatch(body.id, "left", self._screen), HandWatch(body.id, "right", self._screen)
            visitor = self._visitors[body.id] = _Visitor(time_s, hands)
            events.append(Event("enter", body.id))
        if name is not None and name != visitor.name:
            events.append(Event("name", body.id, name=name))
        visitor.name = name
        if body.head_m and body.hands_m:
            for watch, hand_m in zip(visitor.hands, (body.hands_m.left, body.hands_m.right), strict=True):
                events += watch.step(time_s, body.head_m, hand_m)
        look = self._look(time_s, body.id, body.head_m, facing, events) if body.head_m else None
        return Person(body.id, body.box, body.floor_m, body.head_m, body.hands_m, body.feet_m, look, name)

    def _look(self, time_s: float, id: int, head_m: Point, facing: Facing | None, events: list[Event]) -> Look | None:
        visitor = self._visitors[id]
        if facing and visitor.looks:
            visitor.looks.add(time_s, facing)
        elif facing:
            visitor.looks = LookFilter(id, self._screen, self._dwell_s, time_s, facing)
        if visitor.looks is None or time_s - visitor.looks.read_at_s > UNREAD_S:
            visitor.looks = None
            return None
        look, look_events = visitor.looks.look(time_s, head_m)
        events += look_events
        return look
