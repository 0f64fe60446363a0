"""Why each method shines and fails where it does, and what the symbols of its rule stand for."""

from downslope.i18n import N_, _
from downslope.optimizers import Optimizer
from downslope.teaching.symbols import IN_EVERY_RULE, SYMBOLS


def why(kind: type[Optimizer], side: str) -> str:
    """`side` is "shines" or "fails". A method that is not built in has nothing."""
    shines, fails = _WHY.get(kind.name, ("", ""))
    return _(shines if side == "shines" else fails)


def symbols_of(kind: type[Optimizer]) -> list[tuple[str, str]]:
    """Each as LaTeX, with its meaning. The hyperparameters are not among them."""
    symbols = IN_EVERY_RULE | SYMBOLS.get(kind.name, {})
    return [(latex, _(meaning)) for latex, meaning in symbols.items()]


# Each pair is about the very races that the method's `shines` and `fails` set up.
_WHY = {
    "sgd": (
        N_(
            "On a nearly round bowl, downhill points almost at the minimum, and one large rate "
            "suits every direction. Momentum only adds overshoot."
        ),
        N_(
            "Its step is the rate times the slope, and on the plateau the slope is nearly zero. "
            "Adam divides by the slope's own size, and so keeps moving."
        ),
    ),
    "momentum": (
        N_(
            "Along the valley's floor the gentle slope points the same way step after step. So "
            r"the steps add up, to about $1/(1-\mu) = 10$ times a single one."
        ),
        N_(
            r"With $\mu = 0.99$ there is almost no friction, so it swings past the minimum again "
            "and again. SGD has no speed to lose."
        ),
    ),
    "nesterov": (
        N_(
            "The steep start throws both runners wide. Nesterov measures the slope ahead of it, "
            "so it brakes sooner and swings less far."
        ),
        N_(
            "Looking ahead narrows the range of stable rates. Here rate times curvature is 1.5, "
            "past its limit of 1.36 but well within Momentum's 3.8."
        ),
    ),
    "accelerated": (
        N_(
            "The steep walls force a tiny rate, at which SGD crawls along the floor. The growing "
            "momentum turns those tiny steps into speed."
        ),
        N_(
            "As its momentum nears 1, the limit on rate times curvature falls from 2 to 4/3. This "
            "race has 1.75, which is safe only for SGD."
        ),
    ),
    "adagrad": (
        N_(
            "The steep and the shallow direction lie along the axes, so each gets a rate of its "
            "own. SGD must use the steep one's tiny rate for both."
        ),
        N_(
            "Its sum of squared gradients only grows, so its steps shrink while there is still "
            "far to go. RMSprop forgets old gradients, and arrives."
        ),
    ),
    "adadelta": (
        N_(
            "The slope off the ridge is tiny, so in that direction its rate starts near 1, a "
            "hundred times Momentum's. The steep direction is scaled down by itself."
        ),
        N_(
            r"On the plateau the squared gradient is far below $\epsilon$, so nothing is rescaled. "
            "It crawls like SGD with a rate of 1."
        ),
    ),
    "rmsprop": (
        N_(
            "It divides the gradient by its recent size, so the plateau's tiny slope gives a full "
            "step. Momentum only adds up tiny steps."
        ),
        N_(
            r"Its steps stay about $\eta$ long however near the floor it is, so it keeps bouncing "
            "across the valley. Adam averages the bounces away."
        ),
    ),
    "adam": (
        N_(
            "Dividing by the gradient's size makes a large rate safe on the steep walls. "
            "Averaging the gradient then carries it along the curved floor."
        ),
        N_(
            "The valley runs diagonally, so both coordinates feel its steep walls, and both are "
            "slowed. A rate for each axis cannot single out the floor."
        ),
    ),
    "adamw": (
        N_(
            "The decay pulls it towards the origin, over the ripples that trap Adam. That is "
            "luck: this surface has its lowest point at the origin."
        ),
        N_(
            "The decay pulls it towards the origin, but this minimum is at (3, 0.5). The pull "
            "holds it short of the goal."
        ),
    ),
    "amsgrad": (
        N_(
            r"With $\beta_2 = 0.5$ Adam soon forgets large gradients, so its steps stay long and "
            "it jitters. AMSGrad remembers the largest, so its steps shrink with the slope."
        ),
        N_(
            "It never forgets the huge gradients at the start, so its later steps are tiny. Adam "
            "forgets them, and keeps its pace."
        ),
    ),
    "adamax": (
        N_(
            "It divides by the largest recent gradient, which on the plateau is tiny too. So it "
            "takes sizeable steps where SGD barely moves."
        ),
        N_(
            "The steep start sets its divisor, which then fades by only 0.1% a step. Adam's mean "
            "is diluted sooner by the gentle slopes that follow."
        ),
    ),
    "nadam": (
        N_(
            "It gives the newest gradient more weight, and starts with about half of Adam's "
            "momentum. So at this large rate it overshoots far less."
        ),
        N_(
            "A steep wall does not lengthen its steps, so it settles in the first pit. Momentum "
            "gathers speed there, and coasts over the ridge."
        ),
    ),
    "radam": (
        N_(
            "After five steps it begins to divide by the gradient's size, so the plateau's tiny "
            "slope no longer holds it back."
        ),
        N_(
            "Its first five steps are not divided by the gradient's size. On this steep wall, a "
            "rate that suits Adam then throws it off the map."
        ),
    ),
    "lion": (
        N_(
            "It uses only the sign of the slope, so it crosses the plateau as fast as it would a "
            "steep hill."
        ),
        N_(
            r"Each coordinate moves by about $\eta = 0.3$ at every step, however near the minimum "
            "it is. It cannot settle in a goal this small."
        ),
    ),
    "prodigy": (
        N_(
            "It starts with tiny steps, and lengthens them while the slope keeps pointing away "
            "from the start. Adam is left with a rate that is far too small."
        ),
        N_(
            "Across the plateau its estimate of the distance keeps growing. By the well its steps "
            "are too long, and it lands on the flat beyond."
        ),
    ),
    "sophia": (
        N_(
            r"The plateau curves downwards, so it divides by the tiny $\epsilon$, and the cap sets "
            "each step. That is a full step, however small the slope."
        ),
        N_(
            "The cap lets each coordinate move only 0.01 a step. In 200 steps that makes 2, and "
            "the minimum is 4 away."
        ),
    ),
    "muon": (
        N_(
            "It keeps the momentum's direction and discards its length. So the plateau's tiny "
            "slope gives a full step."
        ),
        N_(
            r"Its steps are about $\eta = 0.02$ long even on the steep walls, so a long way takes "
            "many of them. SGD strides where it is steep."
        ),
    ),
    "newton": (
        N_(
            "The exact curvature tells it both which way to go and how far. BFGS must first learn "
            "that from its steps."
        ),
        N_(
            "It jumps to where the slope is zero, and here that is the saddle. With no slope "
            "left, it stays there."
        ),
    ),
    "saddle-free-newton": (
        N_(
            "With the downward curvature made positive, each step doubles its distance from the "
            "ridge. Newton's own step goes onto the saddle."
        ),
        N_(
            "This surface is made of flat faces, with no curvature to divide by. It finds no "
            "step, while SGD needs only the slope."
        ),
    ),
    "trust-region": (
        N_(
            "It takes only steps that lower the loss, so it leaves the hilltop. Newton's method "
            "seeks zero slope, and climbs to the top."
        ),
        N_(
            "It refuses to go uphill, and so follows the bend of the valley. Newton's method "
            "leaps far up the wall, and here that pays."
        ),
    ),
    "steepest": (
        N_(
            "Its line search lengthens the step for as long as the loss keeps falling, so a tiny "
            "slope is no obstacle."
        ),
        N_(
            "Each step ends at right angles to the next, so in a narrow valley it zigzags. "
            "Conjugate gradient corrects for that."
        ),
    ),
    "cg": (
        N_(
            "On a quadratic its second direction keeps what the first has won. So two weights "
            "take two steps."
        ),
        N_(
            "Its line search stops on the crease, where the gradient jumps, and there it is "
            "stuck. AdaGrad steps across, and zigzags along."
        ),
    ),
    "bfgs": (
        N_(
            "From its own steps it learns that the valley is steep across and gentle along, and "
            "so strides along the floor. Steepest descent zigzags."
        ),
        N_(
            "It only ever goes downhill, so it settles in the first pit. Momentum gathers speed "
            "on the wall, and coasts over the ridge."
        ),
    ),
    "lbfgs": (
        N_(
            "Its last few steps tell it enough about the curvature to stride along the valley's "
            "floor. Adam knows only a scale for each axis."
        ),
        N_(
            "It finds the bottom of a ripple nearby, and no slope leads out of that. Adam's long "
            "steps carry it over the ripples."
        ),
    ),
    "coordinate": (
        N_(
            "The bowl lies along the axes, so the best $x$ does not depend on $y$. One search "
            "along each axis is enough."
        ),
        N_(
            "The valley runs diagonally, so each move along an axis soon meets its wall. The path "
            "is a fine staircase."
        ),
    ),
    "nelder-mead": (
        N_(
            "It asks only which corner is lower, and not by how much. So on the plateau its "
            "triangle stretches as it would on a steep hill."
        ),
        N_(
            "With no gradient, it feels its way round the bend one corner at a time. BFGS uses "
            "the slope, and needs under half the steps."
        ),
    ),
    "annealing": (
        N_(
            "While it is hot it accepts uphill moves, so it hops from pit to pit. Adam stays in "
            "the first."
        ),
        N_(
            "It ignores the slope and guesses, which is wasteful on a smooth bowl with one minimum."
        ),
    ),
    "hogwild": (
        N_(
            "Four workers take four steps in the time of one. At this small rate, a gradient that "
            "is three steps old does no harm."
        ),
        N_(
            "With eight workers each gradient is seven steps old, so they keep pushing after the "
            "minimum is passed. The swings grow, at a rate that is safe for SGD."
        ),
    ),
    "downpour": (
        N_(
            "Its server runs AdaGrad, which divides by the gradients' size. So the plateau's tiny "
            "slope still moves it."
        ),
        N_(
            "Each worker runs ten turns alone, and then all four push much the same correction. "
            "Together they overshoot, by more each time."
        ),
    ),
    "delay-tolerant": (
        N_(
            "With sixteen workers, late gradients pile up in one direction. It notices, and "
            "lowers its rate, where Hogwild! blows up."
        ),
        N_(
            "Late gradients that agree make it lower its rate, even when they are right. From a "
            "small rate, it slows long before the goal."
        ),
    ),
    "easgd": (
        N_(
            "Each worker steps from its own point with a fresh gradient, so none is stale. "
            "Hogwild! blows up at the same rate."
        ),
        N_(
            r"Only the springs move the centre, and at $\alpha = 0.02$ they are weak. It trails "
            "far behind its workers."
        ),
    ),
}
