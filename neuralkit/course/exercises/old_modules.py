"""Modules that a key or an exercise from 0.1.0 may name in its `library`, and what each held."""

ONCE_IN = {
    "clustering.choosing": "Validity validity_table",
    "clustering.dendrogram": "cut_tree",
    "clustering.graphs": "spanning_tree connected_components",
    "clustering.lloyd": "assign move_centres total_error fill_empty",
    "clustering.seeding": "kmeans_plus_plus",
    "competitive.labelled_map": "label_units LabelledMap",
    "feedforward.activations": "threshold sigmoid relu softmax loss",
    "feedforward.backpropagation": "forward layer_deltas backward "
    "numerical_gradients gradient_check",
    "feedforward.circuits": "Circuit XOR HALF_ADDER",
    "matrix.axes": "principal_axes",
    "matrix.bipolar": "to_bipolar to_binary",
    "matrix.groups": "group_sums cross_counts",
    "matrix.nearest": "best_matching_unit nearest_rows rank_nearest distances_to NearestSearch",
    "matrix.scores": "r_squared",
    "matrix.settings": "check_choice check_count check_number check_flag random_generator",
    "memory.dynamics": "activations energy update_unit update_all",
    "memory.rules": "contribution_matrix hebb_weights storkey_update pseudoinverse_weights",
    "som.batch": "batch_update",
    "som.chain": "chain_update units_to_clone with_clones units_to_prune order_along",
    "som.neighborhood": "Neighborhood",
    "som.online": "kohonen_update",
    "som.pruning": "prune prune_steps",
    "som.umatrix": "edge_lengths unit_heights hit_weighted_heights expanded_u_matrix",
}
