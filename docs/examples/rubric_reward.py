import os

import requests

URL = os.environ.get("RUBRIC_LAB_URL", "http://127.0.0.1:4180/reward")
HEADERS = {"Authorization": f"Bearer {os.environ.get('RUBRIC_LAB_TOKEN', '')}".strip()}


def rubric_reward(prompts, completions, **kwargs):
    reply = requests.post(URL, json={"prompts": prompts, "completions": completions}, headers=HEADERS, timeout=600)
    reply.raise_for_status()
    return reply.json()["rewards"]
