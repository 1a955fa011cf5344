from copy import deepcopy

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn

from meshtune_components.training.optimizers import OPTIMIZERS
from meshtune_components.training.schedules import rate_factor
from meshtune_components.training.settings import Settings

SHARES = st.sampled_from([0, 0.1, 0.5, 0.9, 0.999])


def pair(name, a, b):
    """The same two settings, in our words and in torch.optim's."""
    return {
        "sgd": ({"momentum": a, "dampening": b}, torch.optim.SGD, {"momentum": a, "dampening": b}),
        "adam": ({"beta1": a, "beta2": b}, torch.optim.Adam, {"betas": (float(a), float(b))}),
        "adagrad": (
            {"lr_decay": a, "initial_accumulator": b},
            torch.optim.Adagrad,
            {"lr_decay": a, "initial_accumulator_value": b},
        ),
        "rmsprop": ({"momentum": a, "smoothing": b}, torch.optim.RMSprop, {"momentum": a, "alpha": b}),
    }[name]


@pytest.mark.parametrize("name", OPTIMIZERS)
@settings(max_examples=15, deadline=None)
@given(a=SHARES, b=SHARES, decay=st.sampled_from([0, 0.01]))
def test_each_optimizer_takes_the_steps_of_torch_optim(name, a, b, decay):
    torch.manual_seed(0)
    network = nn.Sequential(nn.Conv2d(2, 3, 3), nn.Tanh(), nn.Flatten(), nn.Linear(12, 2)).double()
    twin = deepcopy(network)
    network.to(memory_format=torch.channels_last)
    own, kind, theirs = pair(name, a, b)
    params = {f"{name}_{key}": value for key, value in (own | {"weight_decay": decay}).items()}
    optimizer = OPTIMIZERS[name](network.parameters(), Settings(dataset="", optimizer=name, **params))
    reference = kind(twin.parameters(), lr=1, weight_decay=decay, **theirs)

    for rate in (0.01, 0.01, 0.02, 0.001, 0.01):
        images = torch.randn(8, 2, 4, 4).double()
        optimizer.rate.fill_(rate)
        optimizer.step(network(images).square().mean())
        reference.param_groups[0]["lr"] = rate
        reference.zero_grad()
        twin(images).square().mean().backward()
        reference.step()

    torch.testing.assert_close(network.state_dict(), twin.state_dict(), rtol=1e-6, atol=1e-7)
    assert network[0].weight.is_contiguous(memory_format=torch.channels_last)
    assert all(parameter.data_ptr() % 16 == 0 for parameter in network.parameters())


def test_cosine_falls_from_the_full_rate_without_reaching_zero():
    factors = [rate_factor("cosine", [0.5] * done, 4) for done in range(4)]
    assert factors == pytest.approx([1, 0.8536, 0.5, 0.1464], abs=1e-4)


def test_plateau_divides_by_ten_after_each_25_of_200_epochs_without_a_new_best():
    scores = [0.5, 0.6] + [0.6] * 50 + [0.7] + [0.1] * 24
    factors = [rate_factor("plateau", scores[:done], 200) for done in (26, 27, 51, 52, len(scores))]
    assert factors == pytest.approx([1, 0.1, 0.1, 0.01, 0.01])
