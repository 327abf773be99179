"""Which artists change between frames. The live figure draws all the others just once."""

from typing import TypeVar
from weakref import WeakSet

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

AnyArtist = TypeVar("AnyArtist", bound=Artist)

_MOVING: WeakSet[Artist] = WeakSet()


def moving(artist: AnyArtist) -> AnyArtist:
    """Mark `artist` as one that updates will change. It is painted over all still ones."""
    _MOVING.add(artist)
    return artist


class LastData:
    """Lets a plot leave its artist alone when the data are the same, so that it is not redrawn."""

    _seen: object = None

    def differs_from(self, *data: object) -> bool:
        """Only arrays are compared. Anything else counts as new."""
        arrays = [each for each in data if type(each) is np.ndarray]
        now = [(each.shape, each.dtype, each.tobytes()) for each in arrays]
        before, self._seen = self._seen, now if len(arrays) == len(data) else None
        return now != before or self._seen is None


def moving_artists(figure: Figure) -> list[Artist]:
    """The marked artists, in the order in which matplotlib would draw them."""
    return [artist for ax in figure.axes for artist in _moving_in(ax)]


def _moving_in(ax: Axes) -> list[Artist]:
    artists = [artist for artist in ax.get_children() if artist in _MOVING]
    if any(image in _MOVING for image in ax.images) and ax.axison and ax.get_frame_on():
        # A bitmap would cover the inner half of the frame.
        artists += ax.spines.values()
    return sorted(artists, key=Artist.get_zorder)
