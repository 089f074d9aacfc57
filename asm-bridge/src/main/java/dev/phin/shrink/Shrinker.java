package dev.phin.shrink;

import dev.phin.archive.ArchiveException;
import dev.phin.archive.Container;
import dev.phin.archive.Entry;
import dev.phin.hierarchy.ClassIndex;
import dev.phin.hierarchy.ClassSource;
import dev.phin.shrink.edit.Guards;
import dev.phin.shrink.infer.Inference;
import dev.phin.shrink.infer.Lookup;
import dev.phin.shrink.program.ClassSummary;
import dev.phin.shrink.program.Interner;
import dev.phin.shrink.program.Item;
import dev.phin.shrink.program.Names;
import dev.phin.shrink.program.Parallel;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.shrink.program.Reason;
import dev.phin.shrink.rules.Directives;
import dev.phin.shrink.rules.KeepRule;
import dev.phin.shrink.rules.Rules;
import dev.phin.shrink.trace.Tracer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides what stays of one application. */
public final class Shrinker {
    /** One of the user's patterns. */
    public interface Selector {
        boolean selects(ProgramClass type);

        boolean selects(ProgramMember member);
    }

    /**
     * What the user has said.
     *
     * @param gate says, by the name of a whole-program change and that of a class, whether the one may touch the other
     */
    public record Request(
            List<String> mainClasses,
            List<Selector> own,
            List<Selector> keep,
            List<Path> rules,
            List<Path> loaded,
            Platforms platforms,
            boolean rulesOnly,
            boolean rename,
            boolean forSize,
            BiPredicate<String, String> gate) {
        boolean renames(Directives directives) {
            return rename && !directives.has("-dontobfuscate");
        }

        boolean optimizes(Directives directives) {
            return forSize && !directives.has("-dontoptimize");
        }
    }

    /**
     * The open inputs.
     *
     * @param copied the containers that must stay as they are
     * @param provided the files of the class path
     */
    public record Inputs(
            List<Path> paths,
            List<Container> roots,
            Predicate<Entry> copied,
            List<Path> provided,
            ClassSource classPath,
            ClassIndex index) {}

    private static final Reason OWN = Reason.inferred("the application's own code", null);

    private static final Reason ENTRY = Reason.inferred("an entry point", null);

    private final Request request;
    private final Inputs inputs;
    private final List<Container> containers;
    private final Program program;
    private final Inference inference;
    private final List<KeepRule> rules = new ArrayList<>();
    private final List<KeepRule> usersRules = new ArrayList<>();
    private final Directives directives = new Directives();
    private final Parallel parallel;
    private final boolean strips;
    private final List<String> warnings = new ArrayList<>();
    private final List<String> unapplied = new ArrayList<>();
    private List<String> ownCode = List.of();

    public Shrinker(Request request, Inputs inputs, Parallel parallel) throws IOException {
        this.request = request;
        this.inputs = inputs;
        for (Path file : request.rules) {
            Rules read = Rules.read(file);
            usersRules.addAll(read.keeps());
            directives.addAll(read.directives());
            read.unapplied().forEach(option -> warnings.add(option + " has no effect in Phin"));
        }
        rules.addAll(usersRules);
        containers = inputs.roots.stream().flatMap(root -> root.tree().stream()).toList();
        List<Entry> entries = containers.stream()
                .flatMap(it -> it.entries().stream())
                .filter(entry -> entry.className() != null)
                .toList();
        Interner interner = new Interner();
        List<ProgramClass> summaries =
                parallel.map(entries, entry -> Optional.ofNullable(ClassSummary.of(entry, interner))).stream()
                        .flatMap(Optional::stream)
                        .toList();
        summaries.forEach(type -> type.isPinned |= inputs.copied.test(type.entries.getFirst()));
        program = new Program(summaries, containers, inputs.index, inputs.classPath);
        readShippedRules();
        this.parallel = parallel;
        strips = request.renames(directives) || request.optimizes(directives);
        if (request.rename && !request.renames(directives)) {
            warnings.add("nothing is renamed, since a rule says -dontobfuscate");
        }
        rules.removeIf(rule -> !rule.keepsCode() && !strips);
        inference = new Inference(program, inputs.index, parallel, request.rulesOnly, strips);
    }

    public ProgramEdits run() throws IOException {
        Tracer tracer = inference.tracer();
        Roots roots = start();
        keepWhatTheUserNames();
        inference.run(() -> rules.forEach(rule -> rule.apply(program, tracer)));
        usersRules.stream()
                .filter(rule -> !rule.hasMatched())
                .forEach(rule -> warnings.add(rule.location() + ": the rule matches nothing"));
        Item loader = inference.pluginLoader();
        if (loader != null && !request.rulesOnly) {
            warnings.add(
                    loader
                            + " can load code from outside. Of the dependencies, such code may count only on the types in the application's public signatures; use --keep for more");
        }
        List<Container> writable = containers.stream()
                .filter(it -> it.entries().isEmpty()
                        || !inputs.copied.test(it.entries().getLast()))
                .toList();
        if (request.optimizes(directives)) {
            parallel.map(
                    tracer.kept().stream().map(type -> type.entries.getFirst()).toList(), entry -> {
                        ClassSummary.findForwarders(
                                Objects.requireNonNull(program.find(String.valueOf(entry.className()))));
                        return entry;
                    });
        }
        return new Planner(program, tracer.kept(), inference.readers(), request, directives)
                .plan(new Guards(inference.openSites()), writable, roots.fixesPackages);
    }

    private Roots start() throws IOException {
        Roots roots = new Roots(program, inputs.roots);
        for (String name : request.mainClasses) {
            roots.start(name, inputs.paths.getFirst().toString(), "main class");
        }
        if (roots.entryPoints.isEmpty() && (request.rulesOnly ? usersRules.isEmpty() : !roots.isWebApplication)) {
            throw new ArchiveException(
                    inputs.paths.getFirst(),
                    "has no entry point; name its main class with --main, or use optimize if it is a library");
        }
        if (request.own.isEmpty() && !request.rulesOnly) {
            ownCode = OwnCode.mark(program, containers, roots.entryPoints);
        } else {
            ownCode = request.own.stream().map(Object::toString).toList();
            for (Selector selector : request.own) {
                select(selector, "--own").forEach(type -> type.isOwn = true);
            }
        }
        for (ProgramClass type : roots.entryPoints) {
            if (request.rulesOnly) {
                type.keepsName = type.isObserved = true;
                inference.tracer().initialize(type, ENTRY);
            } else {
                keepWhole(type, OWN);
            }
        }
        boolean keepsAll = directives.has("-dontshrink");
        for (ProgramClass type : program.classes()) {
            if (type.isOwn) {
                keepWhole(type, OWN);
            }
            if (strips && !type.isOwn && !request.gate.test("strip", type.name)) {
                type.isObserved = true;
                type.members.values().forEach(member -> member.isObserved = true);
            }
            if (keepsAll) {
                inference.tracer().useAll(type, Reason.inferred("a rule says -dontshrink", null));
            }
            // A class that cannot change must go on linking, with or without a use.
            if (type.isPinned && inputs.copied.test(type.entries.getFirst())) {
                keepWhole(type, Reason.inferred("its jar has to be copied", null));
            }
            if (Names.isGuard(type.name)) {
                inference.tracer().keepWhole(type, Reason.inferred("added by an earlier run", null));
            }
        }
        // The launcher also finds a main method that the class inherits.
        roots.entryPoints.stream()
                .flatMap(type -> type.ancestors().stream())
                .flatMap(type -> type.members.values().stream())
                .filter(member -> member.name.matches("main|premain|agentmain"))
                .forEach(member -> keepNamed(member, ENTRY));
        roots.keepModules(inference);
        keepForOutsiders(roots);
        return roots;
    }

    private void keepNamed(ProgramMember member, Reason reason) {
        member.keepsName = member.owner.keepsName = true;
        inference.tracer().reflect(member, reason);
    }

    private void keepForOutsiders(Roots roots) throws IOException {
        List<Path> provided = new ArrayList<>();
        for (Path path : Stream.concat(inputs.provided.stream(), roots.classPath.stream())
                .toList()) {
            boolean isInput = inputs.paths.stream()
                    .anyMatch(input -> path.toAbsolutePath()
                            .normalize()
                            .startsWith(input.toAbsolutePath().normalize()));
            if (!isInput && Files.exists(path)) {
                provided.add(path);
            }
        }
        for (Path path : provided) {
            roots.keepForProvided(path, inference.tracer());
        }
        if (roots.isWebApplication || !provided.isEmpty()) {
            inference.assumeFramework();
        }
    }

    private void keepWhole(ProgramClass type, Reason reason) {
        inference.load(type, reason);
        inference.tracer().keepWhole(type, reason);
    }

    private List<ProgramClass> select(Selector selector, String option) throws ArchiveException {
        List<ProgramClass> found = program.classes().stream()
                .filter(type ->
                        selector.selects(type) || type.members.values().stream().anyMatch(selector::selects))
                .toList();
        if (found.isEmpty()) {
            throw new ArchiveException(inputs.paths.getFirst(), option + " '" + selector + "' matches nothing");
        }
        return found;
    }

    private void keepWhatTheUserNames() throws IOException {
        for (Selector selector : request.keep) {
            Reason reason = Reason.inferred("--keep " + selector, null);
            for (ProgramClass type : select(selector, "--keep")) {
                if (selector.selects(type)) {
                    keepWhole(type, reason);
                }
                type.members.values().stream().filter(selector::selects).forEach(member -> keepNamed(member, reason));
            }
        }
        for (Path file : request.loaded) {
            List<ProgramClass> loaded = Rules.loadedClasses(file).stream()
                    .map(program::find)
                    .filter(Objects::nonNull)
                    .toList();
            if (loaded.isEmpty()) {
                throw new ArchiveException(file, "lists no class of the input");
            }
            loaded.forEach(type -> keepWhole(type, Reason.inferred("listed in " + file, null)));
        }
    }

    private void readShippedRules() throws IOException {
        for (Entry entry : Rules.withoutOlderVariants(program.resources())) {
            try {
                Rules shipped = request.rulesOnly && entry.name().endsWith(".json") ? null : Rules.shippedIn(entry);
                if (shipped != null) {
                    rules.addAll(shipped.keeps());
                    directives.addAll(shipped.directives());
                    unapplied.addAll(shipped.unapplied());
                }
            } catch (ArchiveException broken) {
                warnings.add(broken.getMessage() + "; its rules are not applied");
            }
        }
    }

    /** The rest tells of a finished {@link #run}. */
    public Program program() {
        return program;
    }

    public List<String> ownCode() {
        return ownCode;
    }

    public Collection<Lookup.Site> openSites() {
        return inference.openSites();
    }

    /** The options in the jars' own rule files that Phin does not apply. */
    public List<String> unapplied() {
        return unapplied;
    }

    public List<String> warnings() {
        return warnings;
    }
}
