"""OSC 1.0 messages and bundles. Tags are fixed per field, since typed receivers fail on an integer sent for a float."""

import struct
from collections.abc import Callable, Iterable
from functools import lru_cache, partial

DATAGRAM_BYTES = 1472  # what one Ethernet frame holds
BUNDLE_START = b"#bundle\0" + (1).to_bytes(8)  # time tag 1 means now

Packer = Callable[..., bytes]


def message(address: str, tags: str, *values: float | str) -> bytes:
    """`tags` has a letter for each value: `i`, `f` or `s`."""
    fields = zip(tags, values, strict=True)
    packed = [_text(str(value)) if tag == "s" else struct.pack(f">{tag}", value) for tag, value in fields]
    return b"".join([_text(address), _text(f",{tags}"), *packed])


def element(address: str, tags: str, *values: float | str) -> bytes:
    """A message as a bundle holds it: after its length."""
    packed = message(address, tags, *values)
    return len(packed).to_bytes(4) + packed


def packer(address: str, tags: str, *words: str) -> Packer:
    """For what is sent in every frame: makes the message from its numbers, which follow `words`, in one native call."""
    return _packer(_start(address, tags, *words), tags[len(words) :])


@lru_cache(maxsize=1024)
def element_packer(address: str, tags: str, *words: str) -> Packer:
    """As `packer`, for a bundle."""
    return _packer(element_start(address, tags, *words), tags[len(words) :])


def element_start(address: str, tags: str, *words: str) -> bytes:
    """All of an element that comes before its numbers."""
    start = _start(address, tags, *words)
    return (len(start) + 4 * (len(tags) - len(words))).to_bytes(4) + start


def bundles(runs: Iterable[bytes], first: bytes = b"", last: bytes = b"") -> list[bytes]:
    """Bundles that hold the runs of elements, and at least one. Each starts with `first` and ends with `last`.

    A run stays in one bundle, unless no bundle could hold it.
    """
    start, most_bytes = BUNDLE_START + first, DATAGRAM_BYTES - len(BUNDLE_START) - len(first) - len(last)
    datagrams, middle = [], b""
    for run in runs:
        for piece in (run,) if len(run) <= most_bytes else _elements(run):
            if middle and len(middle) + len(piece) > most_bytes:
                datagrams.append(start + middle + last)
                middle = b""
            middle += piece
    datagrams.append(start + middle + last)
    return datagrams


def int32(count: int) -> int:
    """A counter that starts again where OSC's integers end."""
    return count % 2**31


@lru_cache(maxsize=256)
def _text(text: str) -> bytes:
    encoded = text.encode(errors="replace").replace(b"\0", b" ")  # a NUL would end it and shift the later fields
    return encoded + bytes(4 - len(encoded) % 4)


def _start(address: str, tags: str, *words: str) -> bytes:
    return b"".join(map(_text, (address, f",{tags}", *words)))


def _packer(start: bytes, number_tags: str) -> Packer:
    return partial(struct.Struct(f">{len(start)}s{number_tags}").pack, start)


def _elements(run: bytes) -> Iterable[bytes]:
    while run:
        end = 4 + int.from_bytes(run[:4])
        yield run[:end]
        run = run[end:]
