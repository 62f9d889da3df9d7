"""What transformers, PEFT and autograd make of the cases in the JSON file that is named."""

import json
import sys

import torch
from peft import PeftModel
from transformers import AutoModelForCausalLM, AutoTokenizer


def rounded(tensor):
    return [float(f"{value:.6g}") for value in tensor.flatten().tolist()]


def last_logits(model, tokens):
    with torch.no_grad():
        return rounded(model(torch.tensor([tokens])).logits[0, -1])


def greedy(model, tokens, count):
    ids = torch.tensor([tokens])
    options = dict(do_sample=False, max_new_tokens=count, eos_token_id=-1, pad_token_id=0)
    return model.generate(ids, attention_mask=torch.ones_like(ids), **options)[0, len(tokens) :].tolist()


def log_probs(model, sequence, temperature):
    prompt, answer = sequence["prompt"], sequence["answer"]
    rows = model(torch.tensor([prompt + answer])).logits[0, len(prompt) - 1 : -1] / temperature
    return torch.stack(
        [row[token] - (row[allowed] if allowed else row).logsumexp(0) for row, token, allowed in zip(rows, answer, sequence["allowed"])]
    )


def gradient(model, sequences, loss, norm):
    sums, lengths = [], []
    for sequence in sequences:
        advantage = sequence["advantage"]
        if advantage is None:
            continue
        now = log_probs(model, sequence, loss["temperature"])
        with torch.no_grad(), model.disable_adapter():
            base = log_probs(model, sequence, loss["temperature"])
        ratio = (now - now.detach() - torch.tensor(sequence["shifts"])).exp()
        gain = torch.min(ratio * advantage, ratio.clamp(1 - loss["clip"], 1 + loss["clip"]) * advantage)
        sums.append((loss["kl"] * ((base - now).exp() - (base - now) - 1) - gain).sum())
        lengths.append(len(now))
    sums, lengths = torch.stack(sums), torch.tensor(lengths)
    total = {"batch": sums.sum() / lengths.sum(), "answer": (sums / lengths).mean(), "constant": sums.mean() / loss["longest"]}[norm]
    factors = [parameter for name, parameter in model.named_parameters() if "lora_" in name]
    return rounded(torch.cat([own.T.flatten() for own in torch.autograd.grad(total, factors)]))


def figures(case):
    model = AutoModelForCausalLM.from_pretrained(case["folder"], dtype=torch.float32)
    prompts = case.get("prompts")
    result = {}
    if "chats" in case:
        tokenizer = AutoTokenizer.from_pretrained(case["folder"])
        prompts = result["prompts"] = [tokenizer.apply_chat_template(chat, add_generation_prompt=True) for chat in case["chats"]]
    result["logits"] = [last_logits(model, prompt) for prompt in prompts]
    result["greedy"] = [greedy(model, prompt, case["tokens"]) for prompt in prompts]
    model = PeftModel.from_pretrained(model, case["adapter"], is_trainable=True)
    result["adapted"] = last_logits(model, prompts[0])
    if "sequences" in case:
        result["norm"] = case["norm"]
        result["gradient"] = gradient(model, case["sequences"], case["loss"], case["norm"])
    return result


with open(sys.argv[1]) as file:
    print(json.dumps({name: figures(case) for name, case in json.load(file).items()}))
