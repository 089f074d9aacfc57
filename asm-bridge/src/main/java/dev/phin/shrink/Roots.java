package dev.phin.shrink;

import dev.phin.archive.ArchiveException;
import dev.phin.archive.Container;
import dev.phin.archive.Entry;
import dev.phin.archive.Input;
import dev.phin.shrink.infer.Inference;
import dev.phin.shrink.program.ClassSummary;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.Reason;
import dev.phin.shrink.trace.Tracer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.ModuleNode;

/** The ways into a program from outside: manifests, module descriptors and provided jars. */
final class Roots {
    private static final List<String> STARTS =
            List.of("Start-Class", "Main-Class", "Premain-Class", "Agent-Class", "Launcher-Agent-Class");

    private static final Pattern SEALED = Pattern.compile("(?im)^Sealed: *true");

    final List<ProgramClass> entryPoints = new ArrayList<>();

    /** The jars that the manifests put on the class path, relative to the inputs. */
    final List<Path> classPath = new ArrayList<>();

    boolean isWebApplication;

    /** Must each class stay in its package, since a package may lie in only one module or sealed jar? */
    boolean fixesPackages;

    private final Program program;
    private final List<ModuleNode> modules = new ArrayList<>();

    Roots(Program program, List<Container> inputs) throws IOException {
        this.program = program;
        for (Entry entry : program.resources()) {
            boolean isOfInput = inputs.contains(entry.container());
            boolean isManifest = entry.name().equalsIgnoreCase(JarFile.MANIFEST_NAME);
            fixesPackages |= isManifest
                    && SEALED.matcher(new String(entry.read(), StandardCharsets.ISO_8859_1))
                            .find();
            if (isManifest && entry.container().equals(inputs.getFirst())) {
                readManifest(entry);
            } else if (entry.name().matches("(META-INF/versions/\\d+/)?module-info\\.class") && isOfInput) {
                readModule(entry, entry.container().equals(inputs.getFirst()));
            }
        }
        isWebApplication = inputs.getFirst().tree().stream()
                .flatMap(it -> it.entries().stream())
                .anyMatch(entry -> entry.name().startsWith("WEB-INF/"));
    }

    private void readManifest(Entry entry) throws IOException {
        Manifest manifest;
        try (InputStream in = entry.open()) {
            manifest = new Manifest(in);
        } catch (IOException e) {
            throw ArchiveException.cannot("read", entry.location(), e);
        }
        for (String attribute : STARTS) {
            String name = manifest.getMainAttributes().getValue(attribute);
            if (name != null) {
                start(name.strip(), entry.location(), attribute);
            }
        }
        for (String url : Objects.requireNonNullElse(
                        manifest.getMainAttributes().getValue("Class-Path"), "")
                .split("\\s+", -1)) {
            if (!url.isEmpty()) {
                classPath.add(Path.of(entry.container().location())
                        .resolveSibling(URLDecoder.decode(
                                url.replaceFirst("^file:", "").replace("+", "%2B"), StandardCharsets.UTF_8)));
            }
        }
    }

    private void readModule(Entry entry, boolean isFirst) throws IOException {
        ClassNode node = new ClassNode();
        try {
            new ClassReader(entry.read()).accept(node, 0);
        } catch (RuntimeException damaged) {
            return;
        }
        if (node.module != null) {
            modules.add(node.module);
            fixesPackages = true;
            if (isFirst && node.module.mainClass != null) {
                start(node.module.mainClass, entry.location(), "main class");
            }
        }
    }

    void start(String name, String where, String role) throws ArchiveException {
        ProgramClass type = program.find(name.replace('.', '/'));
        if (type == null) {
            throw new ArchiveException(where, "the " + role + ' ' + name + " is not in the input");
        }
        entryPoints.add(type);
    }

    /** A module resolves only if its providers, its services and its packages are there. */
    void keepModules(Inference inference) {
        for (ModuleNode module : modules) {
            Reason reason = Reason.inferred("named by the module " + module.name, null);
            Stream.ofNullable(module.uses)
                    .flatMap(List::stream)
                    .forEach(name -> keepNamed(name, inference.tracer(), reason));
            Stream.ofNullable(module.provides).flatMap(List::stream).forEach(provided -> {
                keepNamed(provided.service, inference.tracer(), reason);
                provided.providers.stream()
                        .map(program::find)
                        .filter(Objects::nonNull)
                        .forEach(provider -> inference.provide(provider, reason));
            });
            Set<String> packages = Stream.concat(
                            Stream.ofNullable(module.exports)
                                    .flatMap(List::stream)
                                    .map(it -> it.packaze),
                            Stream.ofNullable(module.opens)
                                    .flatMap(List::stream)
                                    .map(it -> it.packaze))
                    .collect(Collectors.toSet());
            for (ProgramClass type : program.classes()) {
                if (type.entries.stream().anyMatch(entry -> !entry.name().contains("META-INF/"))
                        && packages.remove(type.packageName())) {
                    inference.tracer().keep(type, reason);
                }
            }
        }
    }

    private void keepNamed(String name, Tracer tracer, Reason reason) {
        program.resolve(name).keepsName = true;
        tracer.keep(name, reason);
    }

    /** Whatever a provided jar refers to stays whole. */
    void keepForProvided(Path path, Tracer tracer) throws IOException {
        Reason reason = Reason.inferred("used by the provided " + path, null);
        try (Input input = new Input(path)) {
            for (Entry entry : input.root().tree().stream()
                    .flatMap(it -> it.entries().stream())
                    .filter(it -> it.className() != null)
                    .toList()) {
                List<String> names;
                try {
                    names = ClassSummary.mentionsOf(new ClassReader(entry.read()));
                } catch (RuntimeException damagedOrTooNew) {
                    throw new ArchiveException(entry.location(), "Phin cannot tell what this provided class uses");
                }
                names.stream()
                        .map(program::find)
                        .filter(Objects::nonNull)
                        .flatMap(type -> type.ancestors().stream())
                        .forEach(type -> tracer.keepWhole(type, reason));
            }
        }
    }
}
