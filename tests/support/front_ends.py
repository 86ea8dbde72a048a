"""Signal front ends and recurrent layers, in the forms that exporters give them."""

import numpy as np

from .models import Array
from .nets import Net


def integers(net: Net, *numbers: int) -> str:
    return net.constant(numbers, np.int64)


def mel_matrix(bins: int, bands: int) -> Array:
    peaks = np.geomspace(1, bins - 1, bands + 2)
    corners = np.stack([peaks[:-2], peaks[1:-1], peaks[2:]], axis=1)
    return np.stack([np.interp(np.arange(bins), each, [0, 1, 0]) for each in corners], axis=1)


def fourier_basis(length: int) -> Array:
    """The cosines of each bin, then the sines, under a Hann window."""
    bins = np.fft.rfft(np.diag(np.hanning(length))).T
    return np.concatenate([bins.real, bins.imag])


def stft(net: Net, x: str, length: int, hop: int) -> str:
    return net.op("STFT", x, net.constant(hop, np.int64), net.constant(np.hanning(length)))


def cepstra(net: Net, power: str, bins: int) -> str:
    mel = net.op("MatMul", power, net.constant(mel_matrix(bins, 12)))
    levels = net.op("Log", net.op("Add", mel, net.constant(1)))
    return net.op("MatMul", levels, net.weights(12, 5, depth=12))


def add_mfcc(net: Net, length: int, samples: int | str, batch: int = 1) -> None:
    """As torchaudio has it."""
    spectra = stft(net, net.input(batch, samples, 1), length, 25)
    spectra = net.op("Transpose", spectra, perm=[0, 2, 1, 3])
    sizes = net.op("ReduceL2", spectra, integers(net, -1), keepdims=0)
    power = net.op("Transpose", net.op("Pow", sizes, net.constant(2)), perm=[0, 2, 1])
    net.outputs.append(cepstra(net, power, length // 2 + 1))


def add_cell(
    net: Net, op: str, shape: tuple[int | str, int, int], hidden: int, direction: str = "forward"
) -> list[str]:
    """Gives the layer's outputs."""
    ways, rows = 1 + (direction == "bidirectional"), hidden * (4 if op == "LSTM" else 3)
    weights = [net.weights(ways, rows, n, depth=n) for n in (shape[2], hidden)]
    states = [net.input(ways, shape[1], hidden) for _ in range(rows // hidden - 2)]
    others = {} if op == "LSTM" else {"linear_before_reset": 1}
    operands = [net.input(*shape), *weights, net.weights(ways, 2 * rows), "", *states]
    y = net.op(op, *operands, hidden_size=hidden, direction=direction, **others)
    net.nodes[-1].output.extend(f"{y}_{i}" for i in range(len(states)))
    return list(net.nodes[-1].output)


def add_amplifier(net: Net, op: str, steps: int | str) -> None:
    """Each step's state is at once reduced to a sample."""
    y, *states = add_cell(net, op, (steps, 1, 1), 11)
    sample = net.op("MatMul", net.op("Squeeze", y, integers(net, 1)), net.weights(11, 1))
    net.outputs += [net.op("Add", sample, net.weights(1)), *states]
