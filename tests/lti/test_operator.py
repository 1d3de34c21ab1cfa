"""Setting the service up and connecting an LMS."""

import subprocess
import sys

import pytest
import requests
from click.testing import CliRunner

from autograder.cli import main
from autograder.lti.data_folder import DataFolder
from tests.lti.lms import SCOPE, Lms
from tests.lti.service import Visitor, text_of

pytestmark = pytest.mark.lti


@pytest.fixture
def new_lms():
    made = []
    yield lambda *arguments: made.append(Lms(*arguments)) or made[-1]
    for lms in made:
        lms.stop()


def redeem(invitation, lms, method="POST", token=None):
    query = {
        "openid_configuration": f"{lms.url}/configuration",
        "registration_token": token or lms.registration_token,
    }
    return requests.request(method, invitation, params=query)


def test_the_migrations_match_the_models():
    done = subprocess.run([sys.executable, "-m", "autograder.lti.migrations", "--check"], capture_output=True)
    assert done.returncode == 0, done.stdout.decode()


def test_the_data_folder_is_private_and_out_of_git(service):
    assert [path for path in (service.data, *service.data.rglob("*")) if path.stat().st_mode & 0o077] == []
    subprocess.run(["git", "init", "--quiet"], cwd=service.course, check=True)
    listed = subprocess.check_output(["git", "status", "--porcelain", "-uall"], cwd=service.course, text=True)
    assert "grading_config.yml" in listed and "lti-data" not in listed


def test_the_keyset_holds_the_public_key_alone(service):
    (key,) = requests.get(f"{service.url}/lti/jwks").json()["keys"]
    assert key.keys() == {"kty", "kid", "alg", "use", "n", "e"}


def test_an_invitation_registers_one_lms_and_outlives_a_failed_try(service, new_lms):
    lms, invitation = new_lms(), service.command("invite").strip()
    assert redeem(invitation + "x", lms).status_code == 403
    assert "Paste its address" in text_of(requests.get(invitation))
    assert lms.url in text_of(redeem(invitation, lms, "GET"))
    assert "HTTP 401" in text_of(redeem(invitation, lms, token="wrong"))
    assert lms.description is None

    assert "is registered" in text_of(redeem(invitation, lms))
    assert SCOPE + "score" in lms.description["scope"].split()
    assert Visitor(lms, lms.add_link(), "ada").launch().ok
    assert redeem(invitation, new_lms()).status_code == 403
    assert invitation.rpartition("/")[2] not in service.log.read_text()


def test_a_canvas_deployment_is_let_in_and_shut_out_by_the_operator(service, new_lms):
    lms = new_lms("canvas")
    number = text_of(redeem(service.command("invite").strip(), lms)).partition("serve allow ")[2].split()[0]
    ada = Visitor(lms, lms.add_link(), "ada")
    assert f"platform {number} and deployment 7" in text_of(ada.launch())
    assert f"client id {lms.client_id}, deployments: 7" in service.command("allow", number, "7")
    assert ada.launch().ok
    service.command("allow", number, "7", "--revoke")
    assert ada.get().status_code == 403


def test_a_restart_waits_for_what_a_killed_service_has_left(tmp_path):
    script = """if True:
        import os, pathlib, sys, time
        from autograder.lti.data_folder import DataFolder
        with DataFolder(folder := pathlib.Path(sys.argv[1])).serving():
            if not os.fork():
                time.sleep(5)
                (folder / "ended").touch()
            os._exit(0)
    """
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
    with DataFolder(tmp_path).serving():
        assert (tmp_path / "ended").exists()


def test_a_second_service_on_the_same_folder_is_refused(service):
    assert "Another `autograder serve` is running" in service.run().stderr


def test_a_folder_with_other_files_is_not_made_the_data_folder(service):
    done = CliRunner().invoke(
        main, ["serve", "--course", service.course, "--data", service.course / "reference"]
    )
    assert done.exit_code == 1 and "holds other files" in done.output
    assert not (service.course / "reference/.gitignore").exists()


def test_a_missing_extra_is_named(service, monkeypatch):
    monkeypatch.setitem(sys.modules, "gunicorn", None)
    done = CliRunner().invoke(main, ["serve", "--course", service.course])
    assert done.exit_code == 1 and "pip install '.[lti]'" in done.output
