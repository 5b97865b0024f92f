import torch
from torch import nn
from torch.distributions import LowRankMultivariateNormal, Normal

import nop

RANK = 8  # the errors are a random sum of so many basis fields, plus independent noise


class LowRank(nn.Module):
    def __init__(self, config, problem):
        super().__init__()
        self.floor = config.floor
        width, outputs = config.width, problem.outputs * (2 + RANK)
        self.project = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, outputs))

    def forward(self, v):
        out = self.project(v).unflatten(-1, (-1, 2 + RANK))
        noise = self.floor + nn.functional.softplus(out[..., 1] - 1)
        basis = out[..., 2:] / RANK
        return out[..., 0], (noise**2 + basis.square().sum(-1)).sqrt(), noise, basis

    def nll(self, prediction, u, targets):
        mean, std, noise, basis = prediction
        basis = (basis * targets[..., None]).flatten(1, 2).double()
        variance = (noise**2).where(targets, 1 / (2 * torch.pi)).flatten(1).double()  # so only the targets count
        error = ((u - mean) * targets).flatten(1).double()
        joint = LowRankMultivariateNormal(0 * error, basis, variance).log_prob(error).float()
        pointwise = (Normal(mean, std).log_prob(u) * targets).sum((1, 2))
        return -(joint + pointwise) / 2

    def sample(self, prediction, generator):
        mean, _, noise, basis = prediction
        weights = torch.randn(len(mean), 1, 1, RANK, generator=generator).to(mean)
        return mean + (basis * weights).sum(-1) + noise * torch.randn(mean.shape, generator=generator).to(mean)


nop.add_model("panop-low-rank", base="panop-he", likelihood=LowRank)
