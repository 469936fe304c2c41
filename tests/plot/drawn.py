"""Reading a plot back."""


def texts(artists):
    return [artist.get_text() for artist in artists]


def legend(ax):
    return texts(ax.get_legend().get_texts())


def note(ax):
    return ax.get_title("right")
