"""Template Name: the client and the types that it sends and receives."""

from .client import TemplateNameEnv
from .models import TemplateNameAction, TemplateNameObservation, TemplateNameState

__all__ = ["TemplateNameAction", "TemplateNameEnv", "TemplateNameObservation", "TemplateNameState"]
