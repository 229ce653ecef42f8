"""The kinds of value that sections are made of."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import SplitResult, urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator, ValidationInfo

STREAM_SCHEMES = ("rtsp", "rtsps", "http", "https")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True, defer_build=True)


@dataclass(frozen=True, slots=True, repr=False)
class Url:
    """An address that shows neither its login nor its query, where cameras also take passwords."""

    secret: str  # the whole address, as typed

    def __post_init__(self) -> None:
        try:
            parts = self.parts
            parts.port  # noqa: B018 - parsing it is the check
            # An @ after the host means that a / ? or # in the password has cut the login short.
            beyond_host = parts.path + parts.fragment + ("" if parts.path else parts.query)
            sound = "://" in self.secret and parts.scheme and "@" not in beyond_host
        except ValueError:
            sound = False
        if not sound:
            raise ValueError(
                "should be scheme://host:port, with a port below 65536; percent-encode / ? # [ ] in a password"
            )

    @property
    def parts(self) -> SplitResult:
        return urlsplit(self.secret)

    @property
    def scheme(self) -> str:
        return self.parts.scheme

    def __str__(self) -> str:
        parts = self.parts
        path = re.sub(r"(?i)((?:password|passwd|pwd|pass|token)=)[^&/]*", r"\1***", parts.path)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"

    def __repr__(self) -> str:
        return f"Url({str(self)!r})"


@dataclass(frozen=True, slots=True)
class Source:
    """Where pictures come from. Exactly one field is set."""

    path: Path | None = None
    url: Url | None = None
    webcam: str | None = None  # its number, device path or name

    @classmethod
    def parse(cls, text: str, folder: Path) -> Self:
        if "://" in text:
            url = Url(text)
            if url.scheme not in STREAM_SCHEMES:
                raise ValueError(f"should be a file, a webcam, or a stream by {', '.join(STREAM_SCHEMES)}")
            if not url.parts.hostname:
                raise ValueError(f"names no camera. Write its address after {url.scheme}://")
            return cls(url=url)
        if text == "webcam" or text.startswith(("webcam:", "/dev/")) or text.isdecimal():
            return cls(webcam=text.removeprefix("webcam").removeprefix(":") or "0")
        path = folder / Path(text).expanduser()
        if re.search(r"\w\w:.*@", text) and not path.exists():  # a missing file's message would show the password
            raise ValueError("looks like an address with a login, so it should start with rtsp:// or http://")
        return cls(path=path)

    @property
    def live(self) -> bool:
        return self.path is None

    def __str__(self) -> str:
        return str(self.path or self.url or f"webcam:{self.webcam}")


def _folder(info: ValidationInfo) -> Path:
    return Path((info.context or {}).get("folder", ""))


def _text(value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError("should be text in quotes")
    if any(mark in value for mark in "\b\t\n\f\r"):
        raise ValueError("holds a tab or line break. Write a Windows path with / or in 'single quotes'")
    return value.strip()


def _source(value: Any, info: ValidationInfo) -> Source:
    if isinstance(value, Source):
        return value
    return Source.parse(_text(str(value) if type(value) is int or isinstance(value, Path) else value), _folder(info))


def _rising(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] >= span[1]:
        raise ValueError("should be [least, greatest]")
    return span


Number = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-1e6, le=1e6)]
Positive = Annotated[Number, Field(gt=0)]
Flag = Annotated[bool, Field(strict=True)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Position = tuple[Number, Number, Number]
Span = Annotated[tuple[Number, Number], AfterValidator(_rising)]
FilePath = Annotated[Path, AfterValidator(lambda path, info: _folder(info) / path.expanduser())]
# Dumping a section gives the text without passwords.
UrlValue = Annotated[Url, PlainValidator(lambda v: v if isinstance(v, Url) else Url(_text(v))), PlainSerializer(str)]
SourceValue = Annotated[Source, PlainValidator(_source), PlainSerializer(str)]


class FloorArea(Section):
    """A rectangle on the floor."""

    x_m: Span
    y_m: Span

    def holds(self, floor_m: tuple[float, float], margin_m: float = 0.0) -> bool:
        spans = zip(floor_m, (self.x_m, self.y_m), strict=True)
        return all(least - margin_m <= value <= greatest + margin_m for value, (least, greatest) in spans)
