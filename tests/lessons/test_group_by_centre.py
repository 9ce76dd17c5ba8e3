import torch

from utils.lessons.subwords.training import group_by_centre


def test_each_row_holds_contexts_of_its_own_centre():
    centres, contexts = group_by_centre(torch.tensor([7, 8, 7, 8]), torch.tensor([1, 2, 3, 4]), 2)
    assert (centres.tolist(), contexts.tolist()) == ([7, 8], [[1, 3], [2, 4]])


def test_mixed_and_unfinished_rows_are_dropped():
    centres, contexts = group_by_centre(torch.tensor([7, 7, 7, 8, 9]), torch.arange(5), 2)
    assert (centres.tolist(), contexts.tolist()) == ([7], [[0, 1]])
