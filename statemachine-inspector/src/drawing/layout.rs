//! Has ELK Layered place the boxes and route the arrows.

use std::collections::HashMap;

use ferrigura_elk::json::JsonNode;
use serde_json::{Value, json};
use statemachine::diagram::NodeKind;

use super::DrawError;
use super::shapes::{Area, Drawing, Shape, lineage};

/// The engine recurses along chains of states, and a test's thread has little stack.
const STACK: usize = 64 << 20;

pub fn place(mut drawing: Drawing) -> Result<Drawing, DrawError> {
    let graph = graph(&drawing);
    let lay_out = move || {
        let graph: JsonNode = serde_json::from_value(graph).map_err(|error| error.to_string())?;
        ferrigura_elk::layout(&graph, false)
            .map(|layout| layout.graph)
            .map_err(|error| error.to_string())
    };
    let thread = std::thread::Builder::new()
        .stack_size(STACK)
        .spawn(lay_out)
        .map_err(|error| DrawError(error.to_string()))?;
    let graph = thread
        .join()
        .unwrap_or_else(|_| Err("the engine panicked".to_owned()))
        .map_err(DrawError)?;

    let mut areas = HashMap::new();
    collect_areas(&graph, Area::default(), &mut areas);
    for shape in &mut drawing.boxes {
        shape.area = areas[&shape.node.index().to_string()];
    }
    for (arrow, edge) in drawing.arrows.iter_mut().zip(&graph.edges) {
        // An edge is measured from the innermost box that has, or is, both its ends.
        let around =
            lineage(arrow.from).find(|&outer| lineage(arrow.to).any(|other| other == outer));
        let origin = areas[&around.map_or(0, statemachine::diagram::Node::index).to_string()];
        let points = edge
            .sections
            .iter()
            .flat_map(|own| own.start_point.iter().chain(&own.bend_points).chain(&own.end_point));
        arrow.points = points.map(|point| (origin.x + point.x, origin.y + point.y)).collect();
        let label = &edge.labels[0];
        (arrow.label.x, arrow.label.y) =
            (origin.x + label.x.unwrap_or(0.0), origin.y + label.y.unwrap_or(0.0));
    }
    Ok(drawing)
}

fn collect_areas(node: &JsonNode, outer: Area, areas: &mut HashMap<String, Area>) {
    let [x, y, width, height] =
        [node.x, node.y, node.width, node.height].map(Option::unwrap_or_default);
    let area = Area { x: outer.x + x, y: outer.y + y, width, height };
    areas.insert(node.id.clone(), area);
    for child in &node.children {
        collect_areas(child, area, areas);
    }
}

/// Each box that has others in it needs these anew.
fn options(padding_top: f64) -> Value {
    json!({
            "elk.algorithm": "elk.layered",
            "elk.hierarchyHandling": "INCLUDE_CHILDREN",
            "elk.direction": "DOWN",
    // It begins at the first box, which is the initial state.
    "elk.layered.cycleBreaking.strategy": "DEPTH_FIRST",
            "elk.padding": format!("[top={padding_top},left=12,bottom=12,right=12]"),
            "elk.spacing.nodeNode": 18,
            "elk.spacing.edgeNode": 10,
            "elk.spacing.edgeEdge": 7,
            "elk.spacing.edgeLabel": 2,
            "elk.layered.spacing.nodeNodeBetweenLayers": 12,
            "elk.layered.spacing.edgeNodeBetweenLayers": 10,
            "elk.layered.spacing.edgeEdgeBetweenLayers": 6,
        })
}

fn graph(drawing: &Drawing) -> Value {
    let by_node: HashMap<usize, &Shape> =
        drawing.boxes.iter().map(|shape| (shape.node.index(), shape)).collect();
    let edges = drawing.arrows.iter().enumerate().map(|(index, arrow)| {
        let options = json!({ "elk.edgeLabels.inline": true });
        let label = json!({ "text": "label", "width": arrow.label.width, "height": arrow.label.height, "layoutOptions": options });
        let [from, to] = [arrow.from, arrow.to].map(|node| node.index().to_string());
        json!({ "id": format!("arrow {index}"), "sources": [from], "targets": [to], "labels": [label] })
    });
    let edges: Value = edges.chain(drawing.boxes.iter().flat_map(rows_of_regions)).collect();
    json!({ "id": "all", "layoutOptions": options(14.0), "children": [node(&drawing.boxes[0], &by_node)], "edges": edges })
}

fn node(shape: &Shape, by_node: &HashMap<usize, &Shape>) -> Value {
    let (id, Area { width, height, .. }) = (shape.node.index().to_string(), shape.area);
    let mut inside: Vec<_> =
        shape.node.children().filter_map(|child| by_node.get(&child.index())).collect();
    if inside.is_empty() {
        return json!({ "id": id, "width": width, "height": height });
    }
    inside.sort_by_key(|child| !child.is_initial);
    let mut options = options(height + 2.0);
    options["elk.nodeSize.constraints"] = "MINIMUM_SIZE".into();
    // Inside a layout that runs downward, the engine reads these two the other way round.
    options["elk.nodeSize.minimum"] = format!("({height},{width})").into();
    json!({ "id": id, "layoutOptions": options, "children": inside.iter().map(|child| node(child, by_node)).collect::<Value>() })
}

/// Edges that are not drawn. The engine would put any number of regions in one row.
fn rows_of_regions(parallel: &Shape) -> Vec<Value> {
    let is_open = parallel.node.kind() == NodeKind::Parallel && !parallel.is_folded;
    let regions =
        parallel.node.children().filter(|child| is_open && child.kind() != NodeKind::Conduit);
    let regions: Vec<_> = regions.map(|region| region.index().to_string()).collect();
    let pairs = regions.iter().zip(regions.iter().skip(regions.len().isqrt().max(2) + 1));
    pairs
        .map(
            |(from, to)| json!({ "id": format!("above {to}"), "sources": [from], "targets": [to] }),
        )
        .collect()
}
