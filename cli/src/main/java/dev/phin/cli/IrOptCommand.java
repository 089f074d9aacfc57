package dev.phin.cli;

import dev.phin.analysis.InvalidIrException;
import dev.phin.api.Inspector;
import dev.phin.api.Text;
import dev.phin.archive.ArchiveException;
import dev.phin.archive.Input;
import dev.phin.archive.Staging;
import dev.phin.engine.Settings;
import dev.phin.inspect.IrAssembler;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.text.Names;
import dev.phin.ir.text.SyntaxException;
import dev.phin.pass.Observer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "opt",
        description = "Run passes on IR text, and print the result or write it as a class.",
        abbreviateSynopsis = true,
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  phin opt sum.ir --passes hoist,sink",
            "  phin opt hello.ir -o classes && java -cp classes Test",
            "  phin ir app.jar Lexer#next | phin opt - --print-after-all"
        })
@SuppressWarnings("NullAway.Init")
final class IrOptCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "IR text; - is standard input.")
    Path file;

    @Option(
            names = {"-o", "--output"},
            order = 1,
            paramLabel = "OUT",
            description = "Write a class: to NAME.class, or into a directory by its package.")
    @Nullable
    Path output;

    @Mixin
    IrView view = new IrView();

    @Mixin
    EngineOptions engine = new EngineOptions();

    @Mixin
    Terminal terminal = new Terminal();

    @Override
    public Integer call() throws IOException {
        terminal.checkOutputName(output);
        try (Inspector inspector = new Inspector(view.optimizer(engine, "--output"), List.of())) {
            Names names = new Names();
            List<ClassUnit> units = read(names, inspector);
            if (output != null) {
                write(units, output, inspector);
            } else {
                for (ClassUnit unit : units) {
                    view.show(unit, List.copyOf(unit.functions()), names, inspector.settings(), terminal);
                }
            }
        }
        return view.exitCode();
    }

    private List<ClassUnit> read(Names names, Inspector inspector) throws IOException {
        boolean piped = file.toString().equals("-");
        String name = piped ? "standard input" : file.toString();
        try {
            String text = piped ? TextFiles.read(System.in) : TextFiles.read(name);
            List<ClassUnit> units = IrAssembler.read(text, names, inspector.index());
            if (units.isEmpty()) {
                throw new IOException(name + ": holds no IR");
            }
            return units;
        } catch (SyntaxException e) {
            boolean code = Input.isCodeName(name);
            throw new IOException(
                    name + ":"
                            + (code
                                    ? " not IR text; phin ir prints that, and phin optimize takes code"
                                    : e.getMessage()),
                    e);
        } catch (InvalidIrException e) {
            throw new IOException(name + ": " + e.getMessage(), e);
        }
    }

    private void write(List<ClassUnit> units, Path target, Inspector inspector) throws IOException {
        boolean single = target.toString().endsWith(".class");
        if (Input.isArchiveName(target.toString()) || (single && units.size() > 1)) {
            throw new ArchiveException(target, "give -o a directory, or NAME.class if there is just one class");
        }
        Settings settings = inspector.settings();
        Map<Path, byte[]> classes = new LinkedHashMap<>();
        for (ClassUnit unit : units) {
            if (!view.transform(unit, settings, Observer.NONE, terminal)) {
                return;
            }
            if (!unit.name().matches("[^./\\\\:\\[;]+(/[^./\\\\:\\[;]+)*")) {
                throw new ArchiveException(file, "no file can hold a class named " + unit.name());
            }
            Path path = single ? target : target.resolve(unit.name() + ".class");
            if (classes.put(path, IrAssembler.write(unit, settings.forSize(), inspector.index(), terminal::warn))
                    != null) {
                throw new ArchiveException(file, "holds two classes named " + unit.name());
            }
        }
        for (Map.Entry<Path, byte[]> each : classes.entrySet()) {
            Staging.replace(each.getKey(), each.getValue());
        }
        if (!terminal.quiet) {
            String what = classes.size() == 1
                    ? classes.keySet().iterator().next().toString()
                    : Text.count(classes.size(), "class") + " into " + target;
            terminal.err().println("Wrote " + Text.printable(what));
        }
    }
}
