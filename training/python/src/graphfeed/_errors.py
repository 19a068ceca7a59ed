"""The exceptions that the package raises."""


class GraphFeedError(RuntimeError):
    """Bad data, or a loader or job that failed."""


class OptionError(GraphFeedError, ValueError):
    """Options that are wrong, or that do not suit the dataset."""
