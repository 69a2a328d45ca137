"""The planner that asks a vision-language model, against a stand-in server."""

import io
import json
import signal
from pathlib import Path

import numpy as np
import pytest
from chat_server import SILENCE, Raw, serving
from long_tasks import ropes
from matplotlib.image import imread
from programs import (
    assert_same_data,
    ended,
    files,
    lissom,
    results,
    started,
    trajectory,
    wait_for,
)

KEY = "sk-Zq7/vT93xLm2Rb8Kw4Yd6Hn1"
NO_KEY = {"LISSOM_API_KEY": ""}


def stage(rod, vertex):
    term = {"term": "distance", "of": {"rod": rod, "vertex": vertex}, "to": {"shape": rod}}
    return {"about": f"Rope {rod}.", "steps": 10, "terms": [term | {"weight": -10}]}


def grasp(gripper, **place):
    return {"grasps": [{"gripper": gripper, **place}]}


BOTH = {"stages": [stage(0, 0), stage(1, 5)]}
DIALOGUE = [BOTH, grasp(0, candidate=0), {"stages": [stage(1, 5)]}, grasp(1, candidate=11)]
GRASPS_ONLY = ["agent.model.writes_stages=false", "agent.replan=false"]


def asking(server, *overrides, out="out"):
    model = f"agent.model={{url: '{server.url}', name: stand-in}}"
    return ropes(model, *overrides, out=out)


def grasps_of(folder):
    with trajectory(folder) as file:
        return file["agent/grasp"][()].tolist()


def test_a_model_plans_looks_and_plans_again_and_the_run_replays_without_it():
    with serving(*DIALOGUE) as server:
        lissom(*asking(server), env=NO_KEY)
    assert results("out")[0]["success"] == "1"
    assert grasps_of("out") == [[0, -1], [-1, 11]]
    first, _, again, _ = server.requests
    assert (first.path, first.authorization) == ("/v1/chat/completions", None)
    assert first.body["model"] == "stand-in"
    assert "Gripper 0 held vertex 0 of rod 0" in again.text
    assert again.pictures[0] != first.pictures[0]
    kept = {path.read_bytes() for path in Path("out/inputs").glob("*.png")}
    assert kept == {picture for request in server.requests for picture in request.pictures}

    lissom(*ropes("agent.model.replay=out/trajectory.vtkhdf", out="again"))
    assert_same_data("again", "out")
    misfit = ropes("agent.model.replay=out/trajectory.vtkhdf", *GRASPS_ONLY, out="other")
    assert "recorded answer does not fit" in lissom(*misfit, expect=3).stderr


def end_of_rope(request, channel, pick):
    """A pixel at one end of the rope of that colour, found as a model would have to."""
    image = imread(io.BytesIO(request.pictures[0]))
    rows, columns = np.nonzero(image[..., channel] > 2 * np.delete(image, channel, -1).max(-1))
    return [int(pick(columns)), int(rows.mean())]


@pytest.mark.parametrize(
    ("mode", "replies"),
    [
        # Only the stage's own rope has candidates.
        ("candidate", [grasp(0, candidate=0), grasp(1, candidate=5)]),
        ("coefficient", [grasp(0, rod=0, at=0.05), grasp(1, rod=1, at=0.95)]),
        (
            "marker",
            [
                grasp(0, pixel=[1, 1]),
                lambda request: grasp(0, pixel=end_of_rope(request, 0, min)),
                lambda request: grasp(1, pixel=end_of_rope(request, 2, max)),
            ],
        ),
    ],
)
def test_each_mode_finds_the_vertex_that_the_model_means(mode, replies):
    with serving(*replies) as server:
        lissom(*asking(server, *GRASPS_ONLY, f"agent.model.grasp_mode={mode}"))
    assert grasps_of("out") == [[0, -1], [-1, 11]]
    red, green, blue = np.moveaxis(imread(io.BytesIO(server.requests[0].pictures[0])), -1, 0)
    assert ((red > 0.9) & (green > 0.9) & (blue < 0.5)).any() == (mode == "candidate")


def test_replies_that_will_not_do_are_sent_back_with_the_cause():
    def with_term(**changes):
        return {"stages": [stage(0, 0) | {"terms": [stage(0, 0)["terms"][0] | changes]}]}

    refused = [
        ("I would pull it.", "no whole JSON object"),
        ('{"stages": [{"about": "cut sh', "no whole JSON object"),
        ('{"stages": ' + "[" * 5000 + "]" * 5000 + "}", "stages.0"),
        ({"stages": []}, "at least one stage"),
        (with_term(term="open('made', 'w')"), "one of distance"),
        (with_term(code="print(1)"), "code"),
        (with_term(of={"rod": 2}), "number of rods"),
        (with_term(to={"shape": 2}), "shape"),
        (with_term(of={"grippers": [0] * 2000}), "at most 1000 points"),
        ({"stages": [stage(0, 0) | {"steps": 10**6}]}, "steps"),
    ]
    fenced = f"<think>{{hm}}</think>Here:\n```json\n{json.dumps({'stages': [stage(0, 0)]})}\n```"
    both = {"grasps": [{"gripper": 0, "candidate": 0}, {"gripper": 1, "candidate": 0}]}
    replies = [reply for reply, _ in refused] + [fenced, both, grasp(0, candidate=0)]
    with serving(*replies) as server:
        lissom(*asking(server, "agent.model.retries=10", "agent.replan=false"))
    for (_, cause), request in zip(refused, server.requests[1:], strict=False):
        assert cause in request.body["messages"][-1]["content"]
    assert "gripper 0 holds" in server.requests[-1].body["messages"][-1]["content"]
    assert grasps_of("out") == [[0, -1]]


def test_a_model_that_never_answers_well_fails_the_case():
    with serving(*["No."] * 9) as server:
        stderr = lissom(*asking(server, "agent.model.retries=2"), expect=3).stderr
    assert len(server.requests) == 3
    assert "3 requests (the reply holds no whole JSON object)" in stderr


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        (SILENCE, "no reply within"),
        (Raw(429, "slow down", {"Retry-After": 86400}), "HTTP 429: slow down"),
        (Raw(503, '{"error": {"message": "loading"}}'), "HTTP 503: loading"),
        (Raw(200, "<html>"), "no chat completion"),
        (Raw(200, " " * 2_000_000), "longer than"),
    ],
    ids=["silence", "429", "503", "html", "endless"],
)
def test_a_failing_server_gets_bounded_retries_and_the_run_goes_on_later(trouble, cause):
    timeout = 2 if trouble is SILENCE or trouble.status == 429 else 600
    overrides = [*GRASPS_ONLY, "agent.model.retries=1", f"agent.model.timeout={timeout}"]
    with serving(grasp(0, candidate=0), trouble, trouble, grasp(1, candidate=5)) as server:
        assert cause in lissom(*asking(server, *overrides), expect=1).stderr
        assert len(server.requests) == 3
        lissom(*asking(server, *overrides))
    assert len(server.requests) == 4
    assert grasps_of("out") == [[0, -1], [-1, 11]]


def test_a_server_that_refuses_the_options_is_asked_without_them():
    with serving(
        Raw(400, "what is a seed"), grasp(0, candidate=0), grasp(1, candidate=5)
    ) as server:
        lissom(*asking(server, *GRASPS_ONLY))
    schema = server.requests[0].body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["grasps"]["items"]["properties"]["candidate"]["maximum"] == 5
    assert schema["properties"]["grasps"]["maxItems"] == 2
    assert server.requests[1].body.keys() == {"model", "messages"}


def assert_no_key(stderr):
    pieces = [KEY[i : i + 8].encode() for i in range(len(KEY) - 7)]
    for content in [stderr.encode(), *(content for content, _ in files("out").values())]:
        assert not any(piece in content for piece in pieces)


def test_the_key_is_stored_nowhere_though_the_server_echoes_it():
    escaped = "".join(f"\\u{ord(letter):04x}" for letter in KEY)
    echoes = [
        Raw(500, json.dumps({"error": {"message": f"bad {KEY[:20]}***"}})),
        f"Your key is {KEY}",
        f'{{"{escaped}": 1}}',
        {"stages": [stage(0, 0) | {"about": KEY}]},
        grasp(0, candidate=0),
        Raw(401, f'{{"detail": "{escaped}"}}'),
    ]
    with serving(*echoes) as server:
        arguments = asking(server, "checkpoint.every_seconds=1e-9")
        stderr = lissom(*arguments, env={"LISSOM_API_KEY": KEY + "\n"}, expect=1).stderr
        assert "HTTP 401" in stderr
        assert_no_key(stderr)
        server.replies += DIALOGUE[2:]
        assert_no_key(lissom(*arguments, env={"LISSOM_API_KEY": KEY}).stderr)
    assert [request.authorization for request in server.requests] == [f"Bearer {KEY}"] * 8


def test_a_redirect_is_not_followed():
    with serving() as other, serving(Raw(307, headers={"Location": other.url})) as server:
        stderr = lissom(*asking(server), env={"LISSOM_API_KEY": KEY}, expect=1).stderr
    assert "redirect" in stderr
    assert (len(server.requests), other.requests) == (1, [])


@pytest.mark.parametrize(
    ("model", "key", "cause"),
    [
        ("{name: m}", "", "missing key agent.model.url"),
        ("{name: m, url: 'file:///nothing'}", "", "http://"),
        (f"{{name: m, url: 'http://me:{KEY[:6]}@127.0.0.1/'}}", "", "password"),
        (f"{{name: m, url: 'http://127.0.0.1/?key={KEY}'}}", KEY, "holds the key"),
        ("{name: m, url: 'http://127.0.0.1/'}", f"{KEY}\r\nMore: 1", "line break"),
    ],
)
def test_bad_endpoints_are_refused_without_quoting_secrets(model, key, cause):
    stderr = lissom(*ropes(f"agent.model={model}"), env={"LISSOM_API_KEY": key}, expect=2).stderr
    assert cause in stderr
    assert KEY[:6] not in stderr


@pytest.mark.full
def test_one_rank_asks_and_a_resumed_run_does_not_ask_again():
    with serving(*DIALOGUE) as server:
        lissom(*asking(server, out="whole"), ranks=2)
        assert len(server.requests) == 4
        run = []

        def stop_and_answer(_):
            wait_for(lambda: run)
            run[0].send_signal(signal.SIGTERM)
            return DIALOGUE[1]

        server.replies += [DIALOGUE[0], stop_and_answer, *DIALOGUE[2:]]
        with started(*asking(server)) as process:
            run.append(process)
            ended(process, 75)
        for record in Path("out/inputs").glob("*.json"):
            record.unlink()
        lissom(*asking(server))
    assert len(server.requests) == 8
    assert_same_data("out", "whole")
