"""The layers against dense formulas on tiny graphs."""

import numpy as np
import pytest
import torch
from pydantic import ValidationError

from layoutgraph.graph.lines import arrange
from layoutgraph.graph.spectrum import BAND, spectrum
from layoutgraph.network.config import Architecture, ModelConfig
from layoutgraph.network.layers import convolution, sample_neighbours
from layoutgraph.network.trainable import TrainableModel
from layoutgraph.training.examples import collate, make_example
from tests.network.graphs import VARIANTS, scattered
from tests.pages import VOCABULARY, Draft, invoice

WIDTH = 8
LAPLACIANS = ["combinatorial", "symmetric", "random_walk"]
# A triangle with a tail, so that degrees differ.
ADJACENCY = torch.tensor(
    [[0, 1, 1, 0, 0], [1, 0, 1, 0, 0], [1, 1, 0, 1, 0], [0, 0, 1, 0, 1], [0, 0, 0, 1, 0]], dtype=torch.float32
)
EDGES = ADJACENCY.nonzero().T
NODES = torch.randn(5, WIDTH, generator=torch.Generator().manual_seed(1))


def layer_of(layer, **options):
    torch.manual_seed(0)
    return convolution(Architecture(layer=layer, width=WIDTH, **options)).eval()


def model_of(**options):
    torch.manual_seed(0)
    architecture = Architecture(depth=2, width=16, edge_width=8, **options)
    return TrainableModel.new(ModelConfig(architecture=architecture), VOCABULARY)


def normalised(adjacency):
    roots = adjacency.sum(1).sqrt()
    return adjacency / roots / roots[:, None]


def dense_laplacian(kind):
    degrees = ADJACENCY.sum(1)
    return {
        "combinatorial": degrees.diag() - ADJACENCY,
        "symmetric": torch.eye(5) - normalised(ADJACENCY),
        "random_walk": torch.eye(5) - ADJACENCY / degrees[:, None],
    }[kind]


def path(count):
    return (torch.ones(count - 1).diag(1) + torch.ones(count - 1).diag(-1)).nonzero().T


def test_gcn_multiplies_by_the_normalised_adjacency_with_self_loops():
    gcn = layer_of("gcn")
    torch.testing.assert_close(gcn(NODES, EDGES), normalised(ADJACENCY + torch.eye(5)) @ gcn.lin(NODES) + gcn.bias)


def test_sage_adds_a_node_to_the_mean_of_its_neighbours():
    sage = layer_of("sage")
    means = ADJACENCY @ NODES / ADJACENCY.sum(1, keepdim=True)
    torch.testing.assert_close(sage(NODES, EDGES), sage.lin_l(means) + sage.lin_r(NODES))


def test_the_pooling_aggregator_takes_the_largest_of_each_projected_channel():
    sage = layer_of("sage", aggregator="pool")
    largest = (ADJACENCY[..., None] * sage.lin(NODES).relu()).amax(1)
    torch.testing.assert_close(sage(NODES, EDGES), sage.lin_l(largest) + sage.lin_r(NODES))


def test_the_lstm_aggregator_reads_each_nodes_sample_as_a_sequence():
    layer, lstm = layer_of("sage", aggregator="lstm", sample=3), torch.nn.LSTM(WIDTH, WIDTH, batch_first=True)
    sage = layer.sage
    lstm.load_state_dict({f"{name}_l0": weight for name, weight in sage.aggr_module.cell.state_dict().items()})
    samples = torch.tensor([[1, 2, 2], [0, 2, 2], [0, 1, 3], [2, 4, 4], [3, 3, 3]])
    torch.testing.assert_close(layer(NODES, EDGES), sage.lin_l(lstm(NODES[samples])[0][:, -1]) + sage.lin_r(NODES))


def test_samples_are_uniform_over_a_nodes_neighbours_and_a_lone_node_gets_itself():
    torch.manual_seed(0)
    drawn = sample_neighbours(EDGES + 1, 6, 4000, at_random=True)
    expected = torch.block_diag(torch.ones(1, 1), ADJACENCY / ADJACENCY.sum(1, keepdim=True))
    shares = torch.nn.functional.one_hot(drawn).float().mean(1)
    assert torch.equal(shares > 0, expected > 0)
    torch.testing.assert_close(shares, expected, atol=0.03, rtol=0)


def test_only_training_samples_at_random():
    sage = layer_of("sage", sample=2)
    assert torch.equal(sage(NODES, EDGES), sage(NODES, EDGES))
    assert not torch.equal(sage.train()(NODES, EDGES), sage(NODES, EDGES))


@pytest.mark.parametrize("heads", [1, 4])
def test_each_gat_head_weighs_a_node_and_its_neighbours_by_a_softmax(heads):
    gat = layer_of("gat", heads=heads)
    sources, targets = (side(NODES).view(5, heads, -1) for side in (gat.lin_l, gat.lin_r))
    scores = (torch.nn.functional.leaky_relu(targets[:, None] + sources, 0.2) * gat.att).sum(3)
    weights = (scores + (ADJACENCY + torch.eye(5)).log()[..., None]).softmax(1)
    torch.testing.assert_close(gat(NODES, EDGES), torch.einsum("tsh,shc->thc", weights, sources).flatten(1) + gat.bias)


def test_heads_must_share_the_width_evenly():
    with pytest.raises(ValidationError, match="among 3 heads"):
        Architecture(layer="gat", heads=3)


@pytest.mark.parametrize("order", [1, 2, 4])
def test_chebyshev_equals_its_polynomial_in_the_eigenbasis(order):
    cheb = layer_of("cheb", order=order)
    eigenvalues, basis = torch.linalg.eigh(dense_laplacian("symmetric").double())
    angles = (eigenvalues - 1).clamp(-1, 1).acos()  # T_k(cos a) = cos(k a)
    terms = (cheb.lins[k](((basis * (k * angles).cos()) @ basis.T).float() @ NODES) for k in range(order + 1))
    torch.testing.assert_close(cheb(NODES, EDGES), sum(terms) + cheb.bias)


@pytest.mark.parametrize("kind", LAPLACIANS)
def test_a_spectral_filter_is_that_function_of_the_laplacian(kind):
    layer, laplacian = layer_of("spectral"), dense_laplacian(kind)
    inputs = [torch.from_numpy(array) for array in spectrum(EDGES.numpy(), 5, kind)]
    eigenvalues, basis = (part.real for part in torch.linalg.eig(laplacian))
    expected = basis @ (layer.response(eigenvalues) * torch.linalg.solve(basis, NODES))
    torch.testing.assert_close(layer(NODES, *inputs), layer.out(expected))
    layer.response = lambda eigenvalues: eigenvalues[..., None] ** 2
    torch.testing.assert_close(layer(NODES, *inputs), layer.out(laplacian @ laplacian @ NODES))


def test_a_large_page_is_cut_into_bands_that_hold_each_node_once():
    count = 3 * BAND + 1
    bands, eigenvalues, fourier = spectrum(path(count).numpy(), count, "combinatorial")
    real = fourier[:, 1].any(2)
    assert len(bands) == 4
    assert bands[real].tolist() == list(range(count))
    for own, size in zip(eigenvalues, real.sum(1), strict=True):  # each band is a path, whose spectrum is known
        np.testing.assert_allclose(own[:size], 2 - 2 * np.cos(np.pi * np.arange(size) / size), atol=1e-5)


def test_only_the_spectral_layer_pays_for_an_eigenbasis():
    layout = arrange(scattered(5))
    assert Architecture().graph_of(layout, VOCABULARY).fourier.size == 0
    assert Architecture(layer="spectral").graph_of(layout, VOCABULARY).fourier.any()


@pytest.mark.parametrize("hops", [1, 2, 3])
@pytest.mark.parametrize("layer", ["gcn", "sage", "gat", "cheb"])
def test_a_node_hears_exactly_as_many_hops_as_there_are_layers_or_orders(layer, hops):
    module = layer_of(layer, order=hops)
    states = nodes = torch.randn(9, WIDTH, requires_grad=True)
    for _ in range(1 if layer == "cheb" else hops):
        states = module(states, path(9))
    states[4].sum().backward()
    assert nodes.grad.any(1).tolist() == [abs(node - 4) <= hops for node in range(9)]


# An LSTM reads its neighbours in order, so it is the one layer to which their numbers matter.
@pytest.mark.parametrize("variant", [name for name in VARIANTS if name != "sage-lstm"])
def test_renumbering_the_nodes_changes_nothing(variant):
    model = model_of(**VARIANTS[variant])
    graph = model.config.architecture.graph_of(arrange(scattered(30)), VOCABULARY)
    order = np.random.default_rng(0).permutation(30)
    number = order.argsort()
    edge_index = np.unique(number[graph.edge_index], axis=1)
    bands, eigenvalues, fourier = spectrum(edge_index, 30, model.config.architecture.laplacian)
    renumbered = graph._replace(
        **{name: getattr(graph, name)[order] for name in ("node_ends", "node_features", "edge_features")},
        word_node=number[graph.word_node],
        neighbours=number[graph.neighbours[order]],
        edge_index=edge_index,
        bands=bands,
        eigenvalues=eigenvalues,
        fourier=fourier,
    )
    expected = model.score(graph)
    for found, wanted in zip(model.score(renumbered), expected._replace(links=expected.links[order]), strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-5)


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_pages_of_a_batch_do_not_hear_each_other_and_the_layer_learns(variant):
    model, lone = model_of(**VARIANTS[variant]), Draft()
    lone.put("Total", 0, 0)
    examples = [make_example(draft.page, model) for draft in (invoice(), lone, invoice(number="7 B"))]
    batch = collate(examples, torch.device("cpu"))
    links = model.network.eval()(batch.graph, batch.pages).links.sigmoid()
    np.testing.assert_allclose(
        links.detach(), np.concatenate([model.score(e.graph).links for e in examples]), atol=1e-5
    )
    links.sum().backward()
    assert all(weight.grad.any() for weight in model.network.blocks[0].convolution.parameters())


@pytest.mark.parametrize(("geometry", "hears"), [(False, False), (True, True)])
def test_without_a_layer_or_geometry_nodes_hear_nothing(geometry, hears):
    model = model_of(layer="none", geometry=geometry)
    graph = model.config.architecture.graph_of(arrange(scattered(6, columns=1)), VOCABULARY)
    features = graph.node_features.copy()
    features[1:] += 1
    first, second = (model.score(page).roles[0] for page in (graph, graph._replace(node_features=features)))
    assert np.array_equal(first, second) != hears
