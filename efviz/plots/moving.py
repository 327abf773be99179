"""Which artists change between frames. The live figure draws all the others just once."""

from typing import Any, TypeVar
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

    def differs_from(self, *data: Any) -> bool:
        """Only arrays are compared. Anything else counts as new."""
        before, self._seen = self._seen, None
        if any(type(each) is not np.ndarray for each in data):
            return True
        self._seen = [(each.shape, each.dtype, each.tobytes()) for each in data]
        return self._seen != before


def moving_artists(figure: Figure) -> list[Artist]:
    """The marked artists, in the order in which matplotlib would draw them."""
    return [artist for ax in figure.axes for artist in _moving_in(ax)]


def _moving_in(ax: Axes) -> list[Artist]:
    artists = [artist for artist in ax.get_children() if artist in _MOVING]
    if any(image in _MOVING for image in ax.images) and ax.axison and ax.get_frame_on():
        # A bitmap would cover the inner half of the frame.
        artists += ax.spines.values()
    return sorted(artists, key=Artist.get_zorder)
