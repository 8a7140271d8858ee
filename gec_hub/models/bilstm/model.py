"""The BiLSTM detector's configuration and network (Arai 2020, section 3.1.4)."""

from typing import ClassVar

import torch
from torch import nn
from transformers import initialization
from transformers.modeling_outputs import TokenClassifierOutput

from gec_hub.models.detection import DetectionHead, classified
from gec_hub.models.pretrained import GecConfig, GecModel, register
from gec_hub.models.word_detector import DEFAULT_THRESHOLDS

PAD, UNKNOWN = 0, 1
EMBEDDING_SCALE = 0.1


class BiLstmDetectorConfig(GecConfig):
    """`characters` is the character vocabulary, in order, after the ids of padding and the unknown."""

    model_type = "gec-bilstm-detector"
    default_thresholds: ClassVar[dict[str, float]] = DEFAULT_THRESHOLDS

    vocab_size: int = 2
    characters: str = ""
    word_size: int = 300
    character_size: int = 100
    head_size: int = 50
    dropout: float = 0.0


class BiLstmDetectorModel(GecModel):
    config_class = BiLstmDetectorConfig

    def __init__(self, config: BiLstmDetectorConfig):
        super().__init__(config)
        word, character = config.word_size, config.character_size
        self.words = nn.Embedding(config.vocab_size, word)
        self.characters = nn.Embedding(len(config.characters) + 2, character)
        self.character_lstm = nn.LSTM(character, character, batch_first=True, bidirectional=True)
        self.forward_lstm = nn.LSTM(word + 2 * character, word, batch_first=True)
        self.backward_lstm = nn.LSTM(word + 2 * character, word, batch_first=True)
        self.dropout = nn.Dropout(config.dropout)
        self.head = DetectionHead(2 * word, config.head_size)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        for name, parameter in module.named_parameters(recurse=False):
            if isinstance(module, nn.Embedding):
                initialization.normal_(parameter, std=EMBEDDING_SCALE)
            elif name.startswith("weight"):
                initialization.xavier_uniform_(parameter)
            else:
                initialization.zeros_(parameter)

    def _spell(self, spellings: torch.Tensor) -> torch.Tensor:
        """The last states of the character LSTM, in both directions."""
        lengths = (spellings != PAD).sum(1).cpu()
        packed = nn.utils.rnn.pack_padded_sequence(spellings, lengths, batch_first=True, enforce_sorted=False)
        _, (last, _) = self.character_lstm(packed._replace(data=self.characters(packed.data)))
        return torch.cat([last[0], last[1]], dim=-1)

    def forward(
        self,
        input_ids: torch.Tensor,
        spellings: torch.Tensor,
        spelling_ids: torch.Tensor,
        labels: torch.Tensor | None = None,
    ) -> TokenClassifierOutput:
        """`spellings` has the characters of each distinct word, and `spelling_ids` each token's row in it."""
        spelt = nn.functional.embedding(spelling_ids, self._spell(spellings))
        inputs = self.dropout(torch.cat([self.words(input_ids), spelt], dim=-1))
        # Reversing each row up to its own end keeps padding out of the backward pass without packing,
        # which would lose the fused LSTM kernel on a CPU.
        steps = torch.arange(input_ids.shape[1], device=input_ids.device)
        mirror = ((input_ids != PAD).sum(1, keepdim=True) - 1 - steps).clamp(min=0).unsqueeze(-1)
        forward, _ = self.forward_lstm(inputs)
        backward, _ = self.backward_lstm(inputs.gather(1, mirror.expand_as(inputs)))
        states = torch.cat([forward, backward.gather(1, mirror.expand_as(backward))], dim=-1)
        return classified(self.head(self.dropout(states)), labels)


register(BiLstmDetectorModel)
