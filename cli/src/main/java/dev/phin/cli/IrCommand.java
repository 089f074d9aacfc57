package dev.phin.cli;

import dev.phin.api.Inspector;
import dev.phin.api.MethodPattern;
import dev.phin.api.Text;
import dev.phin.cli.view.MethodPage;
import dev.phin.engine.Settings;
import dev.phin.inspect.Specimen;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;
import dev.phin.ir.text.Names;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "ir",
        description = "Print methods in SSA form, as they are lifted or after passes.",
        abbreviateSynopsis = true,
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  phin ir java.base HashMap#resize",
            "  phin ir app.jar 'com.acme.Lexer.next*' --passes hoist,sink",
            "  phin ir app.jar Lexer#next --print-after-all",
            "  phin ir app.jar Lexer#next --html next.html",
            "  phin ir app.jar Lexer#next --dot | dot -Tsvg > next.svg"
        })
@SuppressWarnings("NullAway.Init")
final class IrCommand implements Callable<Integer> {
    private static final String ALL = "*";
    private static final int MOST_LISTED = 20;

    @Parameters(
            index = "0",
            paramLabel = "IN",
            description = "A jar, war, ear, directory or class file, or a module of the JDK.")
    Path input;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "METHOD",
            description = "A method, class or package: java.util.HashMap.resize, HashMap#get*, "
                    + "java/util/HashMap.size()I. Default: all.")
    String method = ALL;

    @Option(
            names = "--html",
            order = 1,
            paramLabel = "FILE",
            description = "Write a page that shows one method after each pass; - is standard output.")
    @Nullable
    Path html;

    @Mixin
    IrView view = new IrView();

    @Mixin
    EngineOptions engine = new EngineOptions();

    @Mixin
    Terminal terminal = new Terminal();

    private record Match(Specimen specimen, Function function) {}

    @Override
    public Integer call() throws IOException {
        if (html != null) {
            new Destination(html).checkSpares(List.of(input), "the page; give --html a name such as method.html");
        }
        MethodPattern pattern = new MethodPattern(method);
        try (Inspector inspector = new Inspector(view.optimizer(engine, "--html"), List.of(input))) {
            List<Inspector.Item> classes = inspector.classes();
            List<Match> matches = new ArrayList<>();
            boolean found = false;
            for (Inspector.Item item : classes) {
                if (!pattern.mayMatch(item.name())) {
                    continue;
                }
                Specimen specimen = item.specimen().get();
                ClassUnit unit = specimen.lift(problem -> view.fail(problem, terminal));
                List<Function> chosen = unit == null ? List.of() : matching(unit, pattern);
                found |= !chosen.isEmpty() || (unit != null && html == null && method.equals(ALL));
                if (html != null) {
                    chosen.stream()
                            .limit(MOST_LISTED + 1 - matches.size())
                            .forEach(function -> matches.add(new Match(specimen, function)));
                } else if (unit != null && (!chosen.isEmpty() || method.equals(ALL))) {
                    view.show(unit, chosen, new Names(), inspector.settings(), terminal);
                }
                if (matches.size() > MOST_LISTED || terminal.out().checkError()) {
                    break;
                }
            }
            if (!found) {
                List<String> near = Suggestions.nearest(method, classes);
                list(input + " has no method with code that matches " + method + (near.isEmpty() ? "" : "; try"), near);
            } else if (html != null) {
                writePage(new Destination(html), matches, inspector.settings());
            }
        }
        return view.exitCode();
    }

    private static List<Function> matching(ClassUnit unit, MethodPattern pattern) {
        return unit.functions().stream()
                .filter(function -> pattern.accepts(unit.name(), function.name(), function.descriptor()))
                .toList();
    }

    private void writePage(Destination destination, List<Match> matches, Settings settings) throws IOException {
        List<String> names = matches.stream()
                .map(Match::function)
                .map(it -> MethodPattern.spell(it.owner().name(), it.name(), it.descriptor()))
                .distinct()
                .toList();
        if (names.size() > 1) {
            list("a page shows one method, but several match " + method + "; name one, such as", names);
            return;
        }
        Match match = matches.getFirst();
        MethodPage page = new MethodPage(match.specimen(), match.function(), settings);
        view.transform(match.function().owner(), settings, page.observer(), terminal);
        destination.write(page.render(terminal.invocation()), terminal.out());
        if (!terminal.quiet && !destination.isStandardOutput()) {
            terminal.err().println("Wrote " + Text.printable(destination.file().toString()));
        }
    }

    private void list(String problem, List<String> names) {
        view.fail(problem, terminal);
        names.forEach(name -> terminal.err().println("  " + Text.printable(name)));
    }
}
