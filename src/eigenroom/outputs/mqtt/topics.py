"""A room's topics, and the retained state that they hold."""

import re
from urllib.parse import quote

from eigenroom.room import Room


def topic_level(name: str) -> str:
    """A name as exactly one level of a topic: slashes, wildcards and what brokers refuse are percent-encoded."""
    return re.sub(r"[^\w .,:()'&-]", lambda found: quote(found[0], safe="", errors="replace"), name)


class Topics:
    def __init__(self, root: str, room: Room) -> None:
        self.base = "/".join(map(topic_level, [*root.split("/"), room.name]))
        self.status, self.occupancy, self.count, self.event, self.record = (
            f"{self.base}/{leaf}" for leaf in ("status", "occupancy", "count", "event", "record")
        )
        zones = room.screen.rectangles if room.screen else ()
        self.zones = {zone.name: f"{self.base}/zone/{topic_level(zone.name)}" for zone in zones}
        self.any_zone = f"{self.base}/zone/+"

    def state(self, looked_at: list[str | None]) -> dict[str, str]:
        """The payload of each retained topic, given the zone of each person present."""
        looking = {topic: str(looked_at.count(zone)) for zone, topic in self.zones.items()}
        return {self.occupancy: "ON" if looked_at else "OFF", self.count: str(len(looked_at)), **looking}
