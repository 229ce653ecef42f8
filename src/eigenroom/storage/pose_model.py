"""The stored pose model. docs/pose.md describes the format."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenroom.errors import InputError
from eigenroom.faces.pose.examples import CROP_PX, Examples, Recipe
from eigenroom.faces.pose.model import PoseModel
from eigenroom.storage.archive import read_archive, write_archive
from eigenroom.subspace import Classifier, Located, Parametric, ViewBased

KIND = "pose model"
VERSION = 1
Arrays = dict[str, NDArray[Any]]

# The axes of each array: n examples, P places, C poses, M eigenvectors, N features. A digit is its own length.
SHARED = {"crops": "nSS", "example_poses": "n", "example_places": "n", "places_m": "PD", "priors": "C"}
OPTIONAL = {"example_angles_deg": "n2", "offsets_deg": "PC2", "correction": "W2", "spread_deg": "2"}
SPACES: dict[str, tuple[type[Classifier], dict[str, str]]] = {
    "view-based": (ViewBased, {"means": "CN", "bases": "CMN", "variances": "CM"}),
    "parametric": (Parametric, {"mean": "N", "basis": "MN", "variances": "M", "knots": "CM", "poses": "C2"}),
}


def write_pose_model(path: Path, model: PoseModel) -> None:
    """Write atomically. The file holds pictures of faces, so only its owner may read it."""
    examples, spaces = model.examples, model.spaces
    assert examples is not None
    header = {
        "recipe": asdict(model.recipe),
        "features_version": model.features_version,
        "names": model.names,
        "layout": dict(model.layout),
        "rho": spaces.models[0].rho,
        "temperature": spaces.models[0].temperature,
        "warming": spaces.warming,
    }
    arrays = {
        "crops": examples.crops,
        "example_poses": examples.poses,
        "example_places": examples.places,
        "example_angles_deg": examples.angles_deg,
        "places_m": examples.places_m,
        "priors": spaces.models[0].priors,
        "untaught_deg": model.untaught_deg,
        "spread_deg": model.spread_deg,
        "offsets_deg": model.offsets_deg,
        "correction": model.correction,
        **{name: _stacked([getattr(space, name) for space in spaces.models]) for name in SPACES[model.recipe.kind][1]},
    }
    present = {name: array for name, array in arrays.items() if array is not None}
    write_archive(path, KIND, VERSION, header, present, private=True)


def read_pose_model(path: Path) -> PoseModel:
    header, arrays = read_archive(path, KIND, VERSION)
    try:
        return _model(header, arrays)
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        raise InputError(f"{path} is damaged: its parts do not fit together. Teach it again.") from None


def _model(header: dict[str, Any], arrays: Arrays) -> PoseModel:
    recipe = Recipe(**header["recipe"])
    kind, fields = SPACES[recipe.kind]
    axes = SHARED | {"untaught_deg": "PC2"} | {name: "P" + shape for name, shape in fields.items()}
    sizes = _sizes(arrays, axes | {name: shape for name, shape in OPTIONAL.items() if name in arrays})
    examples = Examples(
        arrays["crops"],
        arrays["example_poses"].astype(int, casting="safe"),
        arrays["example_places"].astype(int, casting="safe"),
        arrays["places_m"],
        tuple(map(str, header["names"])),
        arrays.get("example_angles_deg"),
    )
    rho, temperature, warming = (float(header[name]) for name in ("rho", "temperature", "warming"))
    _require(0 < rho < np.inf and 0 < temperature < np.inf and 0 <= warming < np.inf)
    _check(recipe, examples, sizes)
    shared: dict[str, Any] = {"rho": rho, "priors": arrays["priors"], "temperature": temperature}
    spaces = tuple(kind(**{name: arrays[name][place] for name in fields}, **shared) for place in range(sizes["P"]))
    return PoseModel(
        recipe,
        str(header["features_version"]),
        Located(examples.places_m, spaces, recipe.neighbours, warming),
        examples.names,
        offsets_deg=arrays.get("offsets_deg"),
        correction=arrays.get("correction"),
        untaught_deg=arrays["untaught_deg"],
        spread_deg=arrays.get("spread_deg"),
        examples=examples,
        layout={part: tuple(map(float, lengths_m)) for part, lengths_m in header["layout"].items()},
    )


def _sizes(arrays: Arrays, axes: dict[str, str]) -> dict[str, int]:
    """The length of each lettered axis, on which all the arrays must agree."""
    sizes = {"2": 2, "S": CROP_PX}
    for name, letters in axes.items():
        array = arrays[name]
        _require(array.dtype == np.uint8 if name == "crops" else array.dtype.kind in "if" and np.isfinite(array).all())
        _require(all(sizes.setdefault(axis, size) == size for axis, size in zip(letters, array.shape, strict=True)))
    return sizes


def _check(recipe: Recipe, examples: Examples, sizes: dict[str, int]) -> None:
    _require(isinstance(recipe.method, str))
    _require(sizes["D"] == 2 or (sizes["D"], sizes["P"]) == (0, 1))
    _require(sizes.get("W", sizes["N"] + 1) == sizes["N"] + 1)
    _require(len(examples.names) == sizes["C"] if examples.names else examples.angles_deg is not None)
    _require(examples.poses.min() == 0 and examples.pose_count == sizes["C"])
    _require(np.array_equal(np.unique(examples.cells()), np.arange(sizes["P"] * sizes["C"])))


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _stacked(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    """Places with fewer eigenvectors than others are filled up with zeros, which change no likelihood."""
    shape = np.max([array.shape for array in arrays], axis=0)
    return np.stack([np.pad(array, [(0, lack) for lack in shape - array.shape]) for array in arrays])
