from tests.walk import Walk


def test_a_short_random_walk(app, tmp_path):
    walk = Walk(app, tmp_path, seed=1)
    walk.run(120)
    assert app.workspace.document is walk.start
