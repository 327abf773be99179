"""The peer: a die figure as most notebooks would make it, with `interact` and pyplot."""

import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import FloatSlider, interact

counts, faces = np.array([3, 6, 2, 1, 4, 4]), np.arange(1, 7)


@interact(m0=FloatSlider(6, max=60, step=0.25))
def show(m0: float) -> None:
    strengths = np.linspace(0, 60, 121)[:, np.newaxis]
    _, (bars, paths) = plt.subplots(1, 2, figsize=(9, 3.6))
    bars.bar(faces - 0.2, counts / 20, width=0.4, label="MLE")
    bars.bar(faces + 0.2, (counts + m0 / 6) / (20 + m0), width=0.4, label="MAP")
    bars.set(title="Estimates", xlabel="face", ylabel="probability", ylim=(0, 0.35))
    bars.legend(loc="upper right")
    paths.plot(strengths, (counts + strengths / 6) / (20 + strengths))
    paths.axvline(m0, color="gray")
    paths.set(title="MAP", xlabel="prior strength $m_0$", ylim=(0, 0.35))
    plt.show()
