"""Writes a model that only ever calls tools. Usage: tinymodel.py FOLDER CALL...

Each CALL, which is JSON, is one token. The layers add nothing, so a token's embedding alone decides what
follows: after a call the answer ends, and after anything else comes any call with equal chance.
"""

import sys

import torch
from tokenizers import AddedToken, Tokenizer, decoders, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast, Qwen3Config, Qwen3ForCausalLM
from trl.chat_template_utils import qwen3_chat_template

folder, *calls = sys.argv[1:]
alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
bytewise = Tokenizer(models.BPE({character: number for number, character in enumerate(alphabet)}, []))
bytewise.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
bytewise.decoder = decoders.ByteLevel()
tokenizer = PreTrainedTokenizerFast(
    tokenizer_object=bytewise, eos_token="<|im_end|>", pad_token="<|endoftext|>"
)
tokenizer.chat_template = qwen3_chat_template
texts = [f"<tool_call>\n{call}\n</tool_call>" for call in calls]
tokenizer.add_tokens([AddedToken(text, normalized=False) for text in texts])
tokenizer.save_pretrained(folder)

sizes = {
    "hidden_size": 16,
    "intermediate_size": 16,
    "head_dim": 8,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
}
ends = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id}
model = Qwen3ForCausalLM(Qwen3Config(vocab_size=len(tokenizer), num_hidden_layers=1, **sizes, **ends))
call_ids = tokenizer.convert_tokens_to_ids(texts)
with torch.no_grad():
    (layer,) = model.model.layers
    embedding, head = model.model.embed_tokens.weight, model.lm_head.weight
    for weight in (embedding, head, layer.self_attn.o_proj.weight, layer.mlp.down_proj.weight):
        weight.zero_()
    embedding[:, 0] = 1
    embedding[call_ids] = torch.eye(16)[1]
    head[call_ids, 0] = head[tokenizer.eos_token_id, 1] = 6
model.save_pretrained(folder)
