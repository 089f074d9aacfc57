/* global data, byId, count */
/* exported Picture */

// Layout takes too long, and shows too little, beyond these sizes.
const MAX_BLOCKS = 80;
const MAX_EDGES = 200;

/** The picture of the control-flow graph, laid out by Graphviz in a worker. */
class Picture {
  constructor(onClick) {
    this.requests = 0;
    this.zoom = 1;
    this.worker = new Worker(URL.createObjectURL(new Blob([byId("graphviz").textContent], { type: "text/javascript" })));
    this.worker.onmessage = event => this.receive(event.data);
    this.worker.onerror = event => this.receive({ id: this.requests, error: event });
    byId("graph").addEventListener("click", event => {
      const node = event.target.closest(".node");
      if (node) onClick(node.dataset.block);
    });
    byId("widen").onclick = () => {
      document.querySelector("aside").classList.toggle("wide");
      this.fit();
    };
    byId("zoom-in").onclick = () => this.scale(this.zoom * 1.3);
    byId("zoom-out").onclick = () => this.scale(this.zoom / 1.3);
  }

  /** Shows a graph, or if it is large the part around the first of the marked blocks. */
  show(graph, marked) {
    this.marked = marked;
    const focus = marked.find(name => name in graph.nodes);
    if (graph === this.graph && (!focus || this.inside.has(focus))) return this.mark();
    this.graph = graph;
    const names = Object.keys(graph.nodes);
    const whole = names.length <= MAX_BLOCKS && graph.edges.length <= MAX_EDGES;
    this.inside = whole ? new Set(names) : this.around(focus ?? names[0]);
    const edges = this.edgesToDraw();
    const drawn = new Set([...this.inside, ...edges.flatMap(edge => [edge.from, edge.to])]);
    const nodes = names.filter(name => drawn.has(name)).map(name => graph.nodes[name]);
    byId("graph-note").textContent = whole
      ? ""
      : `${this.inside.size} of ${count(names.length, "block")}, around ${focus ?? names[0]}. Click a pale block to move on.`;
    byId("graph").setAttribute("aria-busy", "true");
    this.worker.postMessage({
      id: ++this.requests,
      src: `digraph {\n${data.graphStyle}\n${nodes.join("\n")}\n${edges.map(edge => edge.dot).join("\n")}\n}`,
      options: { format: "svg", engine: "dot", files: [] },
    });
  }

  /** The nearest blocks, taking only a few neighbours of each so that one large switch cannot fill the picture. */
  around(focus) {
    const inside = new Set([focus]);
    for (const name of inside) {
      const after = this.graph.edges.filter(edge => edge.from === name).map(edge => edge.to);
      const before = this.graph.edges.filter(edge => edge.to === name).map(edge => edge.from);
      for (const next of [...after.slice(0, 3), ...before.slice(0, 2)]) {
        if (inside.size < MAX_BLOCKS / 3) inside.add(next);
      }
    }
    return inside;
  }

  /** Those among the blocks inside, and a few that lead out of each. */
  edgesToDraw() {
    const leaving = new Map();
    return this.graph.edges.filter(({ from, to }) => {
      if (this.inside.has(from) === this.inside.has(to)) return this.inside.has(from);
      const near = this.inside.has(from) ? from : to;
      leaving.set(near, (leaving.get(near) ?? 0) + 1);
      return leaving.get(near) <= 2;
    });
  }

  receive({ id, result, error }) {
    if (id !== this.requests) return;
    const view = byId("graph");
    view.removeAttribute("aria-busy");
    if (error) return view.replaceChildren(`The graph could not be laid out: ${error.message}`);
    this.svg = new DOMParser().parseFromString(result, "image/svg+xml").documentElement;
    for (const node of this.svg.querySelectorAll(".node")) {
      node.dataset.block = node.querySelector("title").textContent;
      node.classList.toggle("beyond", !this.inside.has(node.dataset.block));
    }
    view.replaceChildren(this.svg);
    this.fit();
  }

  fit() {
    if (!this.svg) return;
    this.scale(Math.max(0.8, Math.min(1.25, (byId("graph").clientWidth - 24) / this.svg.viewBox.baseVal.width)));
    this.reveal(this.svg.querySelector(".node"));
    this.mark();
  }

  scale(zoom) {
    this.zoom = zoom;
    this.svg?.setAttribute("width", this.svg.viewBox.baseVal.width * zoom);
    this.svg?.setAttribute("height", this.svg.viewBox.baseVal.height * zoom);
  }

  mark() {
    for (const node of byId("graph").querySelectorAll(".node")) {
      node.classList.toggle("selected", this.marked.includes(node.dataset.block));
    }
    this.reveal(byId("graph").querySelector(".node.selected"));
  }

  reveal(node) {
    if (!node) return;
    const view = byId("graph");
    const [box, frame] = [node, view].map(it => it.getBoundingClientRect());
    if (box.top < frame.top || box.bottom > frame.bottom) view.scrollTop += box.top - frame.top - frame.height / 3;
    if (box.left < frame.left || box.right > frame.right) view.scrollLeft += box.left - frame.left - (frame.width - box.width) / 2;
  }
}
