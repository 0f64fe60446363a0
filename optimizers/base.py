"""What every optimizer is made of.

Points have the coordinate axis first: shape (D,) for one run, (D, B) for a batch.
A hyperparameter is a number, or an array of shape (B,) that broadcasts over the batch.
So a rule must use `np.where`, never `if`, on anything but a switch.
"""

from collections.abc import Mapping
from dataclasses import Field, dataclass, fields
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Protocol, get_args

from numpy.typing import NDArray

Array = NDArray[Any]
Number = float | Array
State = dict[str, Any]


def N_(message: str) -> str:
    """Mark text for translation. It is translated where it is shown."""
    return message


class Objective(Protocol):
    """What a rule may ask of the thing it minimises."""

    def value(self, p: Array, /) -> Array: ...
    def grad(self, p: Array, /) -> Array: ...
    def hess(self, p: Array, /) -> Array: ...

    def chance(self) -> tuple[Array, Array]:
        """This step's random draws: a standard normal vector, and a uniform number in [0, 1)."""


@dataclass(slots=True)
class Step:
    """One update. The engine moves by the sum of `vectors`, and by nothing else."""

    vectors: Mapping[str, Array]
    state: State
    terms: Mapping[str, Any] | None = None  # values met on the way, for showing the rule in numbers
    probes: Mapping[str, list[Array]] | None = None  # points looked at but not moved to
    events: Mapping[str, Any] | None = None  # sentence: whether it is true of this step


@dataclass(frozen=True)
class Knob:
    """How a hyperparameter is written, checked and offered."""

    title: str
    symbol: str = ""
    allowed: tuple[float, float] = (0, 1)
    usual: tuple[float, float] = (0, 1)  # the range of sliders and searches
    scale: Literal["linear", "log", "count", "switch"] = "linear"


def switch(title: str) -> Knob:
    return Knob(title, scale="switch")


def decay(title: str, symbol: str) -> Knob:
    """The weight of the past in a running average. At 1 nothing new would get in."""
    return Knob(title, symbol, allowed=(0, 0.999999999), usual=(0, 0.999))


Rate = Annotated[Number, Knob(N_("Learning rate"), r"\eta", (0, 1e9), (1e-5, 10), "log")]
Epsilon = Annotated[Number, Knob(N_("Epsilon"), r"\epsilon", (0, 1e9), (1e-10, 1), "log")]


class Paper(NamedTuple):
    citation: str
    url: str


class Demo:
    """A race between a method and one rival, for the reference page. `scene` holds further fields of the scene."""

    def __init__(self, surface: str | dict[str, Any], own: dict[str, Any], rival: dict[str, Any], **scene: Any):
        self.surface, self.own, self.rival, self.scene = surface, own, rival, scene


def rival(optimizer: str, lr: float | None = None, **settings: Any) -> dict[str, Any]:
    return {"optimizer": optimizer, **({} if lr is None else {"lr": lr}), **settings}


OPTIMIZERS: dict[str, type["Optimizer"]] = {}


@dataclass(frozen=True)
class Optimizer:
    """An update rule. Its fields are its hyperparameters; giving it a `name` registers it."""

    name: ClassVar[str]
    title: ClassVar[str]
    family: ClassVar[str] = N_("Your own")
    idea: ClassVar[str] = ""
    paper: ClassVar[Paper | None] = None
    shines: ClassVar[Demo | None] = None
    fails: ClassVar[Demo | None] = None
    fits_networks: ClassVar[bool] = True  # False if it needs a Hessian, or too much for thousands of weights
    uses_chance: ClassVar[bool] = False
    # False where a line search or plain values steer: noise and clipping make no sense there.
    follows_gradient: ClassVar[bool] = True

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            cls.title = vars(cls).get("title", cls.name)
            # A notebook's cell may be run again, but nobody may replace a built-in rule.
            if OPTIMIZERS.get(cls.name.lower(), cls).__module__ != cls.__module__:
                raise ValueError(f"The name {cls.name!r} is taken.")
            OPTIMIZERS[cls.name.lower()] = cls

    def init(self, f: Objective, p: Array) -> State:
        """The state before the first step."""
        return {}

    def step(self, f: Objective, p: Array, state: State, t: int) -> Step:
        """Step number `t`, counted from 1, away from `p`. It must not change its arguments."""
        raise NotImplementedError

    def rule(self) -> list[str]:
        """The update as lines of LaTeX, with `$name` for each value (see `notation.py`)."""
        return []

    def in_pytorch(self) -> tuple[str, dict[str, Any]] | None:
        """The class in `torch.optim` that takes the same steps, and its arguments."""
        return None

    def asides(self, f: Objective, p: Array, state: State) -> dict[str, list[Array]]:
        """Arrows to draw beside a step for comparison, each as the points it passes through."""
        return {}

    def stability_limit(self) -> Number | None:
        """On a quadratic it is stable exactly while rate × largest curvature is below this, where that is known."""
        return None

    @classmethod
    def sized_for(cls, width: float, height: float) -> dict[str, float]:
        """Settings other than the rate that must suit the size of a surface."""
        return {}


def knobs(unit: type) -> dict[str, Knob]:
    """The hyperparameters of a rule or a schedule, by field name."""
    return {field.name: _knob_of(field) for field in fields(unit)}


def _knob_of(field: Field[Any]) -> Knob:
    """A user's own rule need not describe its fields."""
    if isinstance(field.default, bool):
        plain = switch(field.name)
    else:
        plain = Knob(field.name, field.name, (-1e15, 1e15), scale="count" if field.type in (int, "int") else "linear")
    return next((note for note in get_args(field.type) if isinstance(note, Knob)), plain)


def dot(a: Array, b: Array) -> Array:
    product: Array = (a * b).sum(axis=0)
    return product


CLASSIC = N_("The classic seven")
RELATIVES = N_("Adam's relatives")
RECENT = N_("Recent")
CURVATURE = N_("Curvature and line searches")
OTHERS = N_("Others")
GRADIENT = r"$g = \nabla f($at)"


def by_family() -> dict[str, list[type[Optimizer]]]:
    families: dict[str, list[type[Optimizer]]] = {name: [] for name in (CLASSIC, RELATIVES, RECENT, CURVATURE, OTHERS)}
    for kind in OPTIMIZERS.values():
        families.setdefault(kind.family, []).append(kind)
    return families
