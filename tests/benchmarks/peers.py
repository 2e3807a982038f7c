"""The peers' side of each benchmark. Each is imported where it runs, and gets its input ready in its own form."""

import warnings

import numpy as np

from tests.benchmarks.ours import ITERATIONS
from tests.benchmarks.timing import seconds


def stepmix_em(codes, components):
    from stepmix.stepmix import StepMix

    warnings.simplefilter("ignore")  # that ten iterations do not converge
    kind = "categorical_nan" if (codes < 0).any() else "binary"
    answers = np.where(codes < 0, np.nan, codes)
    settings = {"max_iter": ITERATIONS, "abs_tol": 0, "progress_bar": 0, "random_state": 0}
    return {"StepMix": seconds(lambda: StepMix(components, measurement=kind, **settings).fit(answers), 2)}


def pomegranate_em(codes, components):
    import torch
    from pomegranate.distributions import Categorical
    from pomegranate.gmm import GeneralMixtureModel

    warnings.simplefilter("ignore")  # that masked tensors are a prototype
    answers = torch.masked.MaskedTensor(torch.tensor(np.maximum(codes, 0).astype(int)), torch.tensor(codes >= 0))
    starts = np.random.default_rng(0).dirichlet(np.ones(codes.max() + 1), (components, codes.shape[1]))
    mixture = GeneralMixtureModel([Categorical(start.astype(np.float32)) for start in starts])

    def iterate():
        for _ in range(ITERATIONS):
            mixture.summarize(answers)
            mixture.from_summaries()

    return {"pomegranate": seconds(iterate)}


def pyagrum_ranking(model):
    """The same mixture as a network: diagnosis → component → each question. Its gains are checked against ours."""
    import pyagrum as gum

    mixture, network = model.mixture, gum.BayesNet()
    network.add("diagnosis", len(mixture.sizes))
    network.add("component", len(mixture.weights))
    network.addArc("diagnosis", "component")
    network.cpt("diagnosis")[:] = mixture.priors
    owns = mixture.class_of == np.arange(len(mixture.sizes))[:, None]
    network.cpt("component")[:] = owns * np.exp(mixture.log_shares)
    for place, question in enumerate(model.questions):
        network.add(question.id, question.width)
        network.addArc("component", question.id)
        network.cpt(question.id)[:] = mixture.theta[:, mixture.layout.span(place)].astype(float)
    answers = {f"q{place}": 1 for place in range(6)}

    def rank(information):
        engine = gum.LazyPropagation(network)
        engine.setEvidence(answers)
        return {q.id: information(engine, q.id) for q in model.questions if q.id not in answers}

    def exact(engine, name):
        return gum.InformationTheory(engine, ["diagnosis"], [name]).mutualInformationXY()

    def quickest(engine, name):
        """Its values differ from both ours and InformationTheory's, so it serves only as the time to beat."""
        return engine.jointMutualInformation(["diagnosis", name])

    theirs = rank(exact)
    assert all(abs(theirs[name] - bits) < 1e-4 for name, bits in model.interview(answers).ranking)
    return {
        "pyAgrum, jointMutualInformation": seconds(lambda: rank(quickest), 20),
        "pyAgrum, InformationTheory": seconds(lambda: rank(exact), 5),
    }
