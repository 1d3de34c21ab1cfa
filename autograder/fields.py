"""The base model and the field types of what staff type into the config and the decisions."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

Points = Annotated[float, Field(ge=0, allow_inf_nan=False)]
MAY_BE_BLANK = BeforeValidator(lambda value: {} if value == "" else value)
"""For a mapping whose key is left standing when its last entry is deleted."""


class Settings(BaseModel):
    """Refuses an unknown key, which is most likely a misspelt one."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
