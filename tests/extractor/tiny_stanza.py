"""Trains Stanza models that know a few sentences by heart, in the layout of Stanza's own download."""

import json
from hashlib import md5

from stanza.models import lemmatizer, mwt_expander, ner_tagger, parser, tagger, tokenizer
from stanza.utils.conll import CoNLL

PROCESSORS = ["tokenize", "mwt", "pos", "lemma", "depparse", "ner"]
SMALL = (
    "--hidden_dim 32 --word_emb_dim 32 --num_layers 1 --dropout 0 --word_dropout 0 --no_char --no_pretrain"
)
STEADY = "--word_cutoff 1 --augment_nopunct 0 --drop_initial_punct_prob 0 --no_second_optim --optim adam"
BIAFFINE = f"{SMALL} {STEADY} --deep_biaff_hidden_dim 16 --tag_emb_dim 8 --lr 0.02"


def train(folder, conllu):
    """Fill a folder with models that have learnt these sentences."""
    (gold := folder / "gold.conllu").write_text(conllu)
    sentences = CoNLL.conll2doc(input_str=conllu).sentences
    (names := folder / "names.json").write_text(
        json.dumps([[{"text": token.text, "ner": token.ner} for token in s.tokens] for s in sentences])
    )

    def fit(module, processor, options, **files):
        files |= {"save_dir": folder / "en" / processor, "save_name": "tiny.pt"}
        paths = [part for name, path in files.items() for part in (f"--{name}", str(path))]
        module.main(["--shorthand", "en_tiny", "--cpu", *options.split(), *paths])

    parsed = {"train_file": gold, "eval_file": gold, "output_file": folder / "out.conllu"}
    fit(tokenizer, "tokenize", **_tokenizer_job(folder, sentences), dev_conll_gold=gold)
    fit(mwt_expander, "mwt", "--lang en --dict_only", **parsed, gold_file=gold)
    fit(tagger, "pos", f"{BIAFFINE} --max_steps 60 --eval_interval 60", **parsed)
    fit(lemmatizer, "lemma", "--dict_only", **parsed)
    fit(parser, "depparse", f"{BIAFFINE} --max_steps 60 --eval_interval 60 --no_checkpoint", **parsed)
    options = f"{SMALL} --optim adam --lr 0.03 --max_steps 40 --eval_interval 40"
    fit(ner_tagger, "ner", options, train_file=names, eval_file=names)
    packages = {"packages": {"default": dict.fromkeys(PROCESSORS, "tiny")}}
    hashes = {name: md5((folder / "en" / name / "tiny.pt").read_bytes()).hexdigest() for name in PROCESSORS}
    resources = {name: {"tiny": {"md5": hashes[name]}} for name in PROCESSORS} | packages
    (folder / "resources.json").write_text(json.dumps({"en": resources}))


def _tokenizer_job(folder, sentences):
    """A digit for each character: 1 ends a token, 2 a sentence, 3 a token of two words."""

    def labels(sentence):
        marks, end = ["0"] * len(sentence.text), 0
        for token in sentence.tokens:
            end = sentence.text.index(token.text, end) + len(token.text)
            marks[end - 1] = "3" if len(token.words) > 1 else "1"
        return "".join(marks[:-1]) + "2"

    text, marks, joined = folder / "text.txt", folder / "labels.txt", folder / "joined.json"
    text.write_text(" ".join(sentence.text for sentence in sentences) + "\n\n")
    marks.write_text("0".join(map(labels, sentences)) + "\n\n")
    tokens = [token for sentence in sentences for token in sentence.tokens if len(token.words) > 1]
    joined.write_text(json.dumps([[[t.text, [word.text for word in t.words]], 1] for t in tokens]))
    options = (
        "--lang en --emb_dim 8 --hidden_dim 16 --dropout 0 --unit_dropout 0 --feat_unit_dropout 0 --lr0 0.02 "
        "--split_mwt_prob 0 --batch_size 8 --steps 100 --eval_steps 100"
    )
    files = {"txt_file": text, "label_file": marks, "dev_txt_file": text, "dev_label_file": marks}
    return {"options": options, **files, "mwt_json_file": joined, "conll_file": folder / "out.conllu"}
