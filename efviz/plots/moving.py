"""Which artists change between frames. The live figure draws all the others just once."""

from typing import TypeVar
from weakref import WeakSet

from matplotlib.artist import Artist
from matplotlib.figure import Figure

AnyArtist = TypeVar("AnyArtist", bound=Artist)

_MOVING: WeakSet[Artist] = WeakSet()


def moving(artist: AnyArtist) -> AnyArtist:
    """Mark `artist` as one that updates will change. It is painted over all still ones."""
    _MOVING.add(artist)
    return artist


def moving_artists(figure: Figure) -> list[Artist]:
    """The marked artists, in the order in which matplotlib would draw them."""
    return [
        artist
        for ax in figure.axes
        for artist in sorted(ax.get_children(), key=Artist.get_zorder)
        if artist in _MOVING
    ]
