"""What each symbol stands for, in each method's rule. Where two tables meet, the later holds."""

from downslope.i18n import N_

IN_EVERY_RULE = {
    "f": N_("The loss"),
    "t": N_("The number of the step, from 1"),
    r"\theta_t": N_("The weights after step t: the runner's place"),
}
_GRADIENT = {
    r"\nabla f": N_("The gradient: the slope of the loss along each weight"),
    "g_t": N_("The gradient where the step begins"),
}
_VELOCITY = {**_GRADIENT, "b_t": N_("The velocity: a fading sum of the gradients")}
_SQUARE = {"v_t": N_("The running mean of the squared gradient")}
_MEAN = {"m_t": N_("The running mean of the gradient")}
_CORRECTED_MEAN = {**_MEAN, r"\hat{m}_t": N_("That mean, corrected for having started at zero")}
_ADAM = {
    **_GRADIENT,
    **_CORRECTED_MEAN,
    **_SQUARE,
    r"\hat{v}_t": N_("The mean square, corrected for having started at zero"),
}
_HESSIAN = {**_GRADIENT, "H_t": N_("The Hessian: the matrix of second derivatives, or curvatures")}
_NEWTON = {**_HESSIAN, "I": N_("The identity matrix")}
_LINE_SEARCH = {
    **_GRADIENT,
    "g_t": N_("The gradient after step t"),
    "d_t": N_("The direction of the search"),
    r"\alpha_t": N_("How far to go, as a multiple of that direction"),
    r"\text{Wolfe}": N_(
        "A search along the line, until the loss has fallen and its slope has eased"
    ),
}
_CHANGE = {"y_t": N_("The change in the gradient over the step")}
_QUASI_NEWTON = {**_LINE_SEARCH, **_CHANGE, "s_t": N_("The step that was taken")}
_WORKERS = {
    **_GRADIENT,
    r"\theta_t": N_("The shared weights after step t. A step is one worker's turn."),
    "w_t": N_("The worker's own copy of the weights"),
    "g_t": N_("The gradient at that copy"),
}

SYMBOLS = {
    "sgd": _GRADIENT,
    "momentum": _VELOCITY,
    "nesterov": _VELOCITY,
    "accelerated": {
        **_GRADIENT,
        "g_t": N_("The gradient at the point ahead"),
        r"\tilde{\theta}_t": N_("The point ahead, where the momentum alone would lead"),
        r"\Delta_t": N_("The step that was taken"),
    },
    "adagrad": {**_GRADIENT, "v_t": N_("The sum of all squared gradients so far")},
    "adadelta": {
        **_GRADIENT,
        **_SQUARE,
        r"\Delta_t": N_("The rescaled gradient: the step, before the learning rate"),
        "u_t": N_("The running mean of its square"),
    },
    "rmsprop": {**_GRADIENT, **_SQUARE},
    "adam": _ADAM,
    "adamw": _ADAM,
    "amsgrad": {
        **_ADAM,
        r"\hat{v}_t": N_("The largest mean square, corrected for having started at zero"),
        "u_t": N_("The largest mean square so far"),
    },
    "adamax": {
        **_GRADIENT,
        **_CORRECTED_MEAN,
        "v_t": N_("The largest size of a gradient so far, slowly fading"),
    },
    "nadam": {
        **_ADAM,
        r"\hat{m}_t": N_("The corrected mean, a step ahead"),
        r"\mu_t": N_("The momentum of this step"),
        r"\tilde{\mu}_t": N_("The momentum of the next step"),
        r"\Pi_t": N_("The product of all momentums so far"),
    },
    "radam": {
        **_GRADIENT,
        **_CORRECTED_MEAN,
        **_SQUARE,
        r"\rho_t": N_("About how many gradients the mean square rests on"),
        r"\bar{\rho}_t": N_("The number that this tends to"),
        "r_t": N_("The warm-up factor, which grows towards 1"),
        "a_t": N_("The scale of each coordinate's step"),
    },
    "lion": {
        **_GRADIENT,
        **_MEAN,
        "c_t": N_("A blend of that mean and the new gradient"),
        r"\operatorname{sign}": N_(
            "1 for a positive number, −1 for a negative one, and 0 for zero"
        ),
    },
    "prodigy": {
        **_GRADIENT,
        "d_t": N_("The estimate of the distance from the start to the minimum"),
        r"\gamma_t": N_("The rate in use, which follows that estimate"),
        "m_t": N_("The running mean of the gradient times that estimate"),
        "v_t": N_("The running mean of that product's square"),
        "w_t": N_("How much this step counts in the two sums"),
        "b_t": N_("The way back to the start"),
        "s_t": N_("A fading sum of the gradients"),
        "r_t": N_("A fading sum of how far the gradients point back to the start"),
    },
    "sophia": {
        **_GRADIENT,
        **_CORRECTED_MEAN,
        "h_t": N_("The running mean of the curvature along each axis"),
        r"\operatorname{diag} \nabla^2 f": N_("The second derivative along each axis"),
        "u_t": N_("The mean gradient over the curvature, capped"),
        r"k \mid t - 1": N_("k divides t − 1: the curvature is measured every k steps"),
    },
    "muon": {
        **_GRADIENT,
        **_MEAN,
        r"\hat{m}_t": N_("The corrected mean, a step ahead"),
        r"\text{NewtonSchulz}": N_("An iteration that brings a matrix's singular values near 1"),
        "u_t": N_("The direction of the step, evened out by it"),
    },
    "newton": _NEWTON,
    "saddle-free-newton": {
        **_NEWTON,
        "V": N_("The Hessian's eigenvectors: its main directions"),
        r"\Lambda": N_("Its eigenvalues: the curvature along each of them"),
        "A_t": N_("The Hessian with every curvature made positive"),
    },
    "trust-region": {
        **_HESSIAN,
        "r_t": N_("The radius within which the quadratic is trusted"),
        r"\text{dogleg}": N_(
            "A path downhill and then towards Newton's point, cut off at that radius"
        ),
        "s_t": N_("The step that is proposed"),
        r"\tilde{f}_t": N_("The loss at the proposed point"),
        r"\rho_t": N_("The fall in the loss, over the fall that the quadratic promised"),
    },
    "steepest": _LINE_SEARCH,
    "cg": {
        **_LINE_SEARCH,
        **_CHANGE,
        r"\beta_t": N_("How much of this direction goes into the next"),
    },
    "bfgs": {
        **_QUASI_NEWTON,
        "M_t": N_("The estimate of the inverse Hessian"),
        "u_t": N_("The step that the old estimate expects for that change"),
        r"\rho_t": N_("The weight of the correction to the estimate"),
    },
    "lbfgs": {
        **_QUASI_NEWTON,
        r"\gamma_t": N_("A guess at one over the curvature, from the last step"),
        "i": N_("The number of a step that is remembered"),
        r"\text{two-loop}": N_("Two passes over the remembered steps, in place of a matrix"),
        "c_t": N_("The correction that they make to the direction"),
    },
    "coordinate": {
        **_LINE_SEARCH,
        "e_t": N_("1 for the axis whose turn it is, and 0 for the others"),
    },
    "nelder-mead": {
        "x_i": N_("The triangle's corners, numbered by i"),
        "w_t": N_("The worst corner"),
        "c_t": N_("The centre of the other corners"),
        "a_t": N_("One of four moves: reflect, expand, contract outside or contract inside"),
        "n_t": N_("The new corner"),
    },
    "annealing": {
        "T_t": N_("The temperature"),
        r"\xi_t": N_("A random vector, from the standard normal distribution"),
        r"\tilde{\theta}_t": N_("The point that is proposed"),
        r"\tilde{f}_t": N_("The loss at the proposed point"),
        "a_t": N_("The chance of accepting it"),
        "u_t": N_("A random number between 0 and 1"),
    },
    "hogwild": _WORKERS,
    "downpour": {
        **_WORKERS,
        "a_t": N_("The sum of the gradients that the worker pushes now, if any"),
    },
    "delay-tolerant": {
        **_WORKERS,
        "b_t": N_("The sum of the gradients that others applied meanwhile"),
        "z_t": N_("AdaGrad's sum of squares, with a term for late gradients that agree"),
        r"\hat{z}_t": N_("The largest that this sum has been"),
    },
    "easgd": {
        **_WORKERS,
        "c_t": N_("1 on a turn with an exchange, and otherwise 0"),
        "e_t": N_("The pull of the spring on the shared weights"),
        r"\tilde{w}_t": N_("The worker's copy after its turn"),
    },
}
