"""Which artists change between frames. The live figure draws all the others just once."""

from typing import TypeVar
from weakref import WeakSet

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

AnyArtist = TypeVar("AnyArtist", bound=Artist)

_MOVING: WeakSet[Artist] = WeakSet()


def moving(artist: AnyArtist) -> AnyArtist:
    """Mark `artist` as one that updates will change. It is painted over all still ones."""
    _MOVING.add(artist)
    return artist


def moving_artists(figure: Figure) -> list[Artist]:
    """The marked artists, in the order in which matplotlib would draw them."""
    return [artist for ax in figure.axes for artist in _moving_in(ax)]


def _moving_in(ax: Axes) -> list[Artist]:
    artists = [artist for artist in ax.get_children() if artist in _MOVING]
    if any(image in _MOVING for image in ax.images) and ax.axison and ax.get_frame_on():
        # A bitmap would cover the inner half of the frame.
        artists += ax.spines.values()
    return sorted(artists, key=Artist.get_zorder)
