package dev.phin.shrink.infer;

import dev.phin.archive.ArchiveException;
import dev.phin.archive.Entry;
import dev.phin.shrink.program.Parallel;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.shrink.program.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;

/** Keeps what the program's other files name: providers, classes in settings, and what native libraries call. */
final class Resources {
    private static final String SERVICES = "META-INF/services/";
    private static final int MOST_BYTES = 64 << 20;
    private static final Pattern NATIVE = Pattern.compile("(?i).*\\.(so(\\.\\d+)*|dll|dylib|jnilib)");

    /** Pictures, prose, and files that tell other tools about all of a jar. */
    private static final Pattern UNTELLING = Pattern.compile(
            "(?i).*\\.(png|gif|jpe?g|ico|woff2?|ttf|otf|mp[34]|pdf|java|kt|scala|pro|kotlin_\\w+|knm|mf|sf|rsa|dsa)|.*~|(.*/)?(module-info\\.class|package\\.html|(license|licence|notice|readme|copying|changes|changelog|dependencies)[^/]*)"
                    + "|.*META-INF/(maven|native-image|proguard|com\\.android\\.tools|phin|sbom|licenses)/.*");

    private final Facts facts;
    private final Map<String, List<ProgramClass>> providers = new LinkedHashMap<>();
    private final Set<String> nativeWords = new HashSet<>();
    private final Set<ProgramClass> nativeClasses = new HashSet<>();
    private final Parallel parallel;
    private boolean hasReadSettings;
    private boolean hasReadNatives;

    Resources(Facts facts, Parallel parallel) throws IOException {
        this.facts = facts;
        this.parallel = parallel;
        for (Entry entry : facts.program.resources()) {
            int at = entry.name().indexOf(SERVICES);
            if (at >= 0) {
                List<ProgramClass> listed = providers.computeIfAbsent(
                        entry.name().substring(at + SERVICES.length()), _ -> new ArrayList<>());
                listed.addAll(facts.finder
                        .find(read(entry).replaceAll("#.*", ""), true)
                        .classes());
            }
        }
    }

    private static String read(Entry entry) throws IOException {
        try (InputStream in = entry.open()) {
            byte[] bytes = in.readNBytes(MOST_BYTES);
            boolean isWide = bytes.length > 1 && (bytes[0] & 0xfe) == 0xfe && (bytes[0] ^ bytes[1]) == 1;
            return new String(
                    bytes,
                    isWide
                            ? StandardCharsets.UTF_16
                            : isBinary(bytes) ? StandardCharsets.ISO_8859_1 : StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw ArchiveException.cannot("read", entry.location(), e);
        }
    }

    private static boolean isBinary(byte[] bytes) {
        return IntStream.range(0, Math.min(bytes.length, 1024)).anyMatch(i -> bytes[i] == 0);
    }

    void apply(Lookups lookups) throws IOException {
        providers.forEach((service, listed) -> {
            ProgramClass type = facts.program.find(service.replace('.', '/'));
            Reason reason = lookups.services.get(service);
            boolean isLoaded = reason != null
                    || (type == null
                            ? isLibraryService(service)
                            : type.isPinned || (type.isKept() && facts.can(Ability.LOADS_SERVICES)));
            if (type != null) {
                type.keepsName = true;
            }
            for (ProgramClass provider : isLoaded ? listed : List.<ProgramClass>of()) {
                provide(
                        provider,
                        Reason.inferred(
                                "provides " + service + (type == null ? "" : " for"),
                                reason == null ? type : reason.from()));
            }
        });
        if (facts.rulesOnly) {
            return;
        }
        if (!hasReadSettings && (facts.can(Ability.LOADS_CLASSES) || facts.can(Ability.LISTS_METHODS))) {
            hasReadSettings = true;
            scan(false, (entry, found) -> {
                Reason reason = Reason.inferred("named in " + entry.name(), null);
                found.classes().forEach(type -> facts.named.putIfAbsent(type, reason));
                facts.words.addAll(found.words());
            });
        }
        if (!hasReadNatives && facts.can(Ability.LOADS_NATIVE_CODE)) {
            hasReadNatives = true;
            scan(true, (_, found) -> {
                nativeClasses.addAll(found.classes());
                nativeWords.addAll(found.words());
            });
            for (ProgramClass type : facts.program.classes()) {
                if (nativeClasses.contains(type)) {
                    keepForNativeCode(type);
                }
            }
        }
    }

    /** A file under another name than a class's is read by code of the program's own. */
    private boolean isLibraryService(String service) {
        return !facts.program.resolve(service.replace('.', '/')).versions.isEmpty()
                || facts.can(Ability.LOADS_SERVICES);
    }

    void provide(ProgramClass provider, Reason reason) {
        provider.keepsName = true;
        facts.tracer.initialize(provider, reason);
        if (facts.can(Ability.LOADS_SERVICES)) {
            facts.expose(provider, ProgramClass.Exposure.HANDED, reason);
        }
        for (ProgramMember member : provider.members.values()) {
            if (member.descriptor.startsWith("()") && (member.isConstructor() || member.name.equals("provider"))) {
                member.keepsName = true;
                facts.tracer.reflect(member, reason);
            }
        }
    }

    private void scan(boolean natives, BiConsumer<Entry, NameFinder.Found> taker) throws IOException {
        List<Entry> entries = facts.program.resources().stream()
                .filter(entry -> NATIVE.matcher(entry.name()).matches() == natives
                        && !entry.name().contains(SERVICES)
                        && !UNTELLING.matcher(entry.name()).matches())
                .toList();
        List<NameFinder.Found> all = parallel.map(entries, entry -> {
            String text = read(entry);
            return facts.finder.find(text, natives || text.lastIndexOf(0, 1024) < 0);
        });
        for (int i = 0; i < entries.size(); i++) {
            taker.accept(entries.get(i), all.get(i));
        }
    }

    private void keepForNativeCode(ProgramClass type) {
        Reason reason =
                Reason.inferred("named in a native library, loaded by", facts.whereItCan(Ability.LOADS_NATIVE_CODE));
        facts.observe(type);
        facts.tracer.instantiate(type, reason);
        for (ProgramClass holder : type.ancestors()) {
            for (ProgramMember member : holder.members.values()) {
                if (nativeWords.contains(member.name) || (member.isConstructor() && holder.equals(type))) {
                    facts.tracer.reflect(member, reason);
                }
            }
        }
    }

    /** The library may lie outside the input, so all that its methods are handed stays whole. */
    void apply(ProgramClass type) {
        for (ProgramMember member : type.members.values()) {
            if (member.is(Opcodes.ACC_NATIVE) && member.isMethod() && (member.isReached || type.isInitialized)) {
                Reason reason = Reason.inferred("native code gets it from", member);
                facts.grant(Ability.LOADS_NATIVE_CODE, member);
                Stream.concat(Stream.of(type.name), member.types(false).stream())
                        .map(facts.program::find)
                        .filter(Objects::nonNull)
                        .flatMap(it -> it.ancestors().stream())
                        .forEach(it -> facts.tracer.keepWhole(it, reason));
            }
        }
    }
}
