from django.apps import AppConfig


class LtiConfig(AppConfig):
    name = "autograder.lti"
    default_auto_field = "django.db.models.BigAutoField"
