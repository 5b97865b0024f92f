"""A stand-in for a GPU. Its tensors say that they are on the device "meta", and hold their numbers on the CPU.

It refuses what CUDA refuses, and lists each call at which the host would wait for the device.
"""

import contextlib
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

DEVICE, CPU = torch.device("meta"), torch.device("cpu")
INDEXING = {"index", "index_put", "index_put_", "_index_put_impl_"}
# The host needs a value from these, or the size of their result, or to know whether they failed.
WAITING = {
    *("_local_scalar_dense", "equal", "allclose", "nonzero", "masked_select", "bincount", "repeat_interleave"),
    *("_unique2", "unique_dim", "unique_consecutive", "_linalg_check_errors", "_linalg_eigh", "_linalg_svd"),
}


class Held(torch.Tensor):
    """A tensor on the stand-in."""

    __torch_function__ = torch._C._disabled_torch_function_impl

    @staticmethod
    def __new__(cls, inner):
        self = torch.Tensor._make_wrapper_subclass(
            cls, inner.shape, inner.stride(), inner.storage_offset(), dtype=inner.dtype, device=DEVICE
        )
        self.numbers = inner
        return self

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        raise RuntimeError("A tensor on the stand-in was used outside `stand_in()`.")


def _numbers(tensor):
    return tensor.numbers if isinstance(tensor, Held) else tensor


def _mapped(change, value):
    if isinstance(value, list | tuple):
        return type(value)([_mapped(change, part) for part in value])
    return change(value) if isinstance(value, torch.Tensor) else value


def _tensors(values):
    for value in values:
        if isinstance(value, torch.Tensor):
            yield value
        elif isinstance(value, list | tuple):
            yield from _tensors(value)


def _index(part):
    if not isinstance(part, list | np.ndarray):
        return part
    return torch.as_tensor(part) if len(part) else torch.zeros(0, dtype=torch.long)


def _caller():
    frame = sys._getframe()
    while frame.f_back and Path(frame.f_code.co_filename).parent.parent.name != "nop":
        frame = frame.f_back
    return f"{Path(frame.f_code.co_filename).name}:{frame.f_lineno}"


class Operations(TorchDispatchMode):
    """Runs every operation on the CPU. `count` is of those on the stand-in."""

    def __init__(self):
        super().__init__()
        self.waits, self.count = [], 0

    def wait(self, name):
        self.waits.append(f"{name} at {_caller()}")

    def check(self, name, args, tensors):
        if name in INDEXING:
            index = list(_tensors(args[1]))
            if any(i.dtype == torch.bool or not isinstance(i, Held) for i in index):
                self.wait(f"{name} by a mask or from the CPU")
            tensors = list(_tensors([args[0], *args[2:]]))
        if name in WAITING or (name == "copy_" and type(args[0]) is not type(args[1]) and args[1].ndim):
            self.wait(name)
        if name.startswith("_fused_adam") and any(step.dtype != torch.float32 for step in args[5]):
            raise RuntimeError("On the device, fused Adam would misread counts of steps that are not float32.")
        strangers = [t for t in tensors if not isinstance(t, Held)]
        written = (name.endswith("_") or name in INDEXING) and any(t is args[0] for t in strangers)
        if name != "copy_" and (written or any(t.ndim or name in ("cat", "stack") for t in strangers)):
            raise RuntimeError(f"Expected all tensors to be on the same device, in {name} at {_caller()}.")

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        tensors = list(_tensors([*args, *kwargs.values()]))
        there, target = any(isinstance(t, Held) for t in tensors), kwargs.get("device")
        if not there and target != DEVICE:
            return func(*args, **kwargs)
        name, self.count = func.overloadpacket.__name__, self.count + 1
        if there:
            self.check(name, args, tensors)
        if name == "_to_copy" and target is not None and there != (target == DEVICE):
            self.wait(f"a copy to {target}")
        given = {id(_numbers(t)): t for t in tensors}
        inner = {key: _mapped(_numbers, value) for key, value in kwargs.items()}
        found = func(*_mapped(_numbers, args), **inner | ({"device": CPU} if target else {}))
        if torch.Tag.inplace_view in func.tags:
            with torch._C._DisableTorchDispatch():
                torch.Tensor.as_strided_(args[0], found.shape, found.stride(), found.storage_offset())
        return found if target == CPU else _mapped(lambda t: given[id(t)] if id(t) in given else Held(t), found)


class Functions(TorchFunctionMode):
    """What passes between Python and a tensor without an operation."""

    def __init__(self, operations):
        super().__init__()
        self.operations = operations

    def __torch_function__(self, func, types, args=(), kwargs=None):
        kwargs, name = kwargs or {}, func.__name__
        if (generator := kwargs.get("generator")) is not None:
            device = kwargs.get("device") or next(_tensors(args), torch.empty(0)).device
            if generator.device != torch.device(device):
                raise RuntimeError(f"Expected a generator on the same device, in {name} at {_caller()}.")
        if name in ("tensor", "as_tensor") and str(kwargs.get("device")) == str(DEVICE):
            return func(*args, **kwargs | {"device": CPU}).to(DEVICE)
        if name == "tensor" and any(isinstance(t, Held) for t in _tensors(args)):
            return func(_mapped(torch.Tensor.cpu, args[0]), **kwargs)
        if not args or not isinstance(args[0], Held):
            return func(*args, **kwargs)
        if name in ("numpy", "__array__"):
            raise TypeError(f"Can't convert a tensor on the device to numpy, at {_caller()}.")
        if name == "tolist":
            return args[0].cpu().tolist()
        if name == "new_tensor":
            return torch.tensor(args[1], **{"dtype": args[0].dtype} | kwargs).to(DEVICE)
        if name in ("__getitem__", "__setitem__"):
            index = args[1] if isinstance(args[1], tuple) else (args[1],)
            values = [v if isinstance(v, torch.Tensor) else args[0].new_full((), v) for v in args[2:]]
            return func(args[0], tuple(map(_index, index)), *values)
        return func(*args, **kwargs)


class Generator(torch.Generator):
    """Draws what a generator on the CPU would, wherever it says that it is."""

    def __new__(cls, device=CPU):
        return super().__new__(cls)

    def __init__(self, device=CPU):
        self.place = torch.device(device)

    device = property(lambda self: self.place)


@contextlib.contextmanager
def stand_in():
    """Within this, in this thread, `DEVICE` works. Yields its `Operations`."""
    operations, autocast, devices = Operations(), torch.autocast, lambda: ["cpu", DEVICE.type]
    with (
        mock.patch("torch.Generator", Generator),
        mock.patch("torch.autocast", lambda _, *args, **kwargs: autocast("cpu", *args, **kwargs)),
        mock.patch("torch.optim.optimizer._get_fused_kernels_supported_devices", devices),
        mock.patch("torch.utils._foreach_utils._get_foreach_kernels_supported_devices", devices),
        operations,
        Functions(operations),
    ):
        yield operations
