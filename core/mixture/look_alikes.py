"""The class "something else": whatever resembles a known class without being it. docs/method.md derives it."""

import numpy as np

from core.mixture.parameters import Mixture

_BLUR = 0.4
"""The share of a look-alike's answers that follow the other classes, and not the one that it resembles."""
_STRAY_SHARE = 0.2


def with_look_alikes(mixture: Mixture) -> Mixture:
    """A first class is added. It has a look-alike of each class, and one component that answers for no reason."""
    marginals = mixture.marginals
    others = (marginals.sum(axis=0) - marginals * (len(marginals) > 1)) / max(1, len(marginals) - 1)
    theta = np.vstack([(1 - _BLUR) * marginals + _BLUR * others, mixture.stray, mixture.theta])
    shares = np.append(np.full(len(marginals), (1 - _STRAY_SHARE) / len(marginals)), _STRAY_SHARE)
    return Mixture(mixture.layout, np.append(len(shares), mixture.sizes), np.append(shares, mixture.weights) / 2, theta)
