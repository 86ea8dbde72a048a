class Error(Exception):
    """A model, an option or a run is refused. The message is that of the command line."""

    __module__ = "onnxcc"


class InputError(Error, ValueError):
    """A name, a type or a shape that was given to `run` does not suit the model."""

    __module__ = "onnxcc"


class ModelWarning(UserWarning):
    """What the command line prints as a warning."""

    __module__ = "onnxcc"
