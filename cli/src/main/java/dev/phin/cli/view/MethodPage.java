package dev.phin.cli.view;

import dev.phin.api.Text;
import dev.phin.codegen.StackCode;
import dev.phin.engine.ClassResult;
import dev.phin.engine.MethodResult;
import dev.phin.engine.Settings;
import dev.phin.inspect.History;
import dev.phin.inspect.Listing;
import dev.phin.inspect.Specimen;
import dev.phin.ir.Function;
import dev.phin.ir.text.Names;
import dev.phin.page.Page;
import dev.phin.pass.Observer;
import java.io.IOException;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** One method on its way through the passes, as a page with a column for each state. */
public final class MethodPage {
    private static final String GRAPHVIZ = "/META-INF/resources/webjars/viz.js-graphviz-java/2.1.3/lite.render.js";

    /** What the page shows of a state of the IR besides its text. */
    public record Picture(int bytes, List<Graph> graphs) {}

    private final Specimen specimen;
    private final Function function;
    private final Settings settings;
    private final History<Picture> history;
    private final StringWriter text = new StringWriter();
    private final JsonGenerator json = new JsonFactory().createGenerator(ObjectWriteContext.empty(), text);

    /** The function has just been lifted from the specimen. */
    public MethodPage(Specimen specimen, Function function, Settings settings) throws IOException {
        this.specimen = specimen;
        this.function = function;
        this.settings = settings;
        history = new History<>(
                List.of(function),
                Names.shared(),
                (family, names) -> new Picture(
                        family.stream()
                                .mapToInt(it -> StackCode.sizeOf(it, settings.forSize()))
                                .sum(),
                        family.stream().map(it -> Graph.of(it, names, true)).toList()));
    }

    /** It must watch the passes before the page is rendered. */
    public Observer observer() {
        return history;
    }

    public String render(String invocation) throws IOException {
        ClassResult optimized = specimen.optimize();
        MethodResult result = optimized.methods().stream()
                .filter(it ->
                        it.name().equals(function.name()) && it.descriptor().equals(function.descriptor()))
                .findFirst()
                .orElseThrow(() -> new IOException(specimen.location() + ": " + optimized.problem()));
        json.writeStartObject();
        json.writeStringProperty("owner", function.owner().name().replace('/', '.'));
        json.writeStringProperty("name", function.name());
        json.writeStringProperty("descriptor", function.descriptor());
        json.writeStringProperty("location", specimen.location());
        json.writeStringProperty("invocation", invocation);
        json.writeStringProperty("outcome", outcome(result));
        json.writeStringProperty("graphStyle", Graph.STYLE);
        json.writeArrayPropertyStart("columns");
        column("input", bytecode(specimen.bytes(), List.of()), new Picture(result.sizeBefore(), List.of()));
        Set<String> idle = new LinkedHashSet<>();
        settings.pipeline().passes().forEach(pass -> idle.add(pass.name()));
        for (History.Step<Picture> step : history.stepsOf(function)) {
            column(step.pass(), step.text(), step.picture());
            idle.remove(step.pass());
        }
        int helpers =
                result.helpers().stream().mapToInt(MethodResult.Helper::size).sum();
        column(
                "output",
                bytecode(optimized.bytes(), result.helpers()),
                new Picture(result.sizeAfter() + helpers, List.of()));
        json.writeEndArray();
        json.writeName("idle");
        json.writeArray(idle.toArray(new String[0]), 0, idle.size());
        json.writeEndObject();
        json.close();
        String graphviz =
                "<!-- Viz.js, under the MIT licence, with Graphviz, under the Eclipse Public License 1.0 -->\n"
                        + "<script id=\"graphviz\" type=\"text/plain\">" + Page.resource(MethodPage.class, GRAPHVIZ)
                        + "</script>\n";
        return Page.assemble(
                MethodPage.class,
                "method",
                text.toString(),
                graphviz,
                "listing.js",
                "changes.js",
                "bytecode.js",
                "find.js",
                "graph.js",
                "method.js");
    }

    private static String outcome(MethodResult result) {
        String outcome = switch (result.outcome()) {
            case REWRITTEN -> "rewritten";
            case SPLIT ->
                "split into " + Text.count(result.sizeAfter(), "byte") + " and "
                        + Text.count(result.helpers().size(), "helper");
            case NO_GAIN -> "kept, because rewriting it saves nothing";
            case EXCLUDED, TEMPLATE, UNSUPPORTED, ERROR -> "kept";
        };
        return result.detail().isEmpty() ? outcome : outcome + ": " + result.detail();
    }

    private String bytecode(byte[] classFile, List<MethodResult.Helper> helpers) {
        Map<String, String> listings = new HashMap<>();
        Listing.of(classFile).forEach(it -> listings.put(it.name() + it.descriptor(), it.text()));
        StringBuilder out = new StringBuilder().append(listings.get(function.name() + function.descriptor()));
        helpers.forEach(it -> out.append('\n').append(listings.get(it.name() + it.descriptor())));
        return out.toString();
    }

    private void column(String title, String listing, Picture picture) throws IOException {
        json.writeStartObject();
        json.writeStringProperty("title", title);
        json.writeNumberProperty("bytes", picture.bytes());
        json.writeStringProperty("text", listing);
        json.writeArrayPropertyStart("graphs");
        for (Graph graph : picture.graphs()) {
            graph(graph);
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void graph(Graph graph) throws IOException {
        json.writeStartObject();
        json.writeStringProperty("name", graph.name());
        json.writeObjectPropertyStart("nodes");
        for (Map.Entry<String, String> node : graph.nodes().entrySet()) {
            json.writeStringProperty(node.getKey(), node.getValue());
        }
        json.writeEndObject();
        json.writeArrayPropertyStart("edges");
        for (Graph.Arrow edge : graph.edges()) {
            json.writeStartObject();
            json.writeStringProperty("from", edge.from());
            json.writeStringProperty("to", edge.to());
            json.writeStringProperty("dot", edge.dot());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }
}
