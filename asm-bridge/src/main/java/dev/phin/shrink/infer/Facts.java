package dev.phin.shrink.infer;

import dev.phin.shrink.program.Item;
import dev.phin.shrink.program.Names;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.shrink.program.Reason;
import dev.phin.shrink.program.Reference;
import dev.phin.shrink.trace.Tracer;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What is known so far of the names that the program has at hand, and of what it does with classes. */
final class Facts implements Tracer.Listener {
    private static final Pattern PROSE = Pattern.compile("[A-Z][a-z]+ [\\w'%\1]+ [^{}$<#]*");

    final Program program;
    final Tracer tracer;

    /** The words in reached strings and in resources that could name a member. */
    final Set<String> words = new HashSet<>();

    /** The packages that strings name, by their names with dots. */
    final Map<String, Item> packages = new LinkedHashMap<>();

    /** The classes that strings and resources name, and why. */
    final Map<ProgramClass, Reason> named = new LinkedHashMap<>();

    final Set<ProgramClass> mentioned = new HashSet<>();

    /** The packages and classes of the libraries that reached code calls, and one caller for each. */
    final Map<String, ProgramMember> calledPackages = new HashMap<>();

    final Set<Lookup.Site> sites = new LinkedHashSet<>();
    final NameFinder finder;

    /** Strings that start the name of a class, and where each stands. */
    final Map<String, Item> stems = new LinkedHashMap<>();

    boolean namesClassFiles;

    private final Map<Ability, Reason> abilities = new EnumMap<>(Ability.class);
    private final Map<ProgramClass, Reason> exposures = new HashMap<>();
    private final Set<String> strings = new HashSet<>();
    private final Set<String> compared = new HashSet<>();
    private final Set<String> calls = new HashSet<>();
    private int changes;

    Facts(Program program) {
        this.program = program;
        finder = new NameFinder(program);
        tracer = new Tracer(program, this);
    }

    /** Grows with every new fact or mark. */
    long progress() {
        return (long) changes
                + tracer.marks()
                + words.size()
                + named.size()
                + packages.size()
                + mentioned.size()
                + stems.size()
                + sites.size();
    }

    boolean can(Ability ability) {
        return abilities.containsKey(ability);
    }

    /** Where the program first showed that it does this. */
    @Nullable
    Item whereItCan(Ability ability) {
        Reason reason = abilities.get(ability);
        return reason == null ? null : reason.from();
    }

    void grant(Ability ability, @Nullable Item where) {
        changes += abilities.putIfAbsent(ability, Reason.inferred(ability.name(), where)) == null ? 1 : 0;
    }

    void expose(ProgramClass type, ProgramClass.Exposure exposure, Reason reason) {
        if (!type.isLibrary && type.exposure.compareTo(exposure) < 0) {
            type.exposure = exposure;
            exposures.put(type, reason);
            tracer.keep(type, reason);
            changes++;
        }
    }

    void hand(String name, Reason reason) {
        ProgramClass type = program.find(name);
        if (type != null) {
            expose(type, ProgramClass.Exposure.HANDED, reason);
        }
    }

    /** The class may be loaded by its name, which initializes it. */
    void load(ProgramClass type, Reason reason) {
        expose(type, ProgramClass.Exposure.NAMED, reason);
        tracer.initialize(type, reason);
    }

    @Nullable
    Reason whyExposed(ProgramClass type) {
        return exposures.get(type);
    }

    @Override
    public void string(String text, Item user) {
        if (user instanceof ProgramMember method && Names.isGuard(method.owner.name)) {
            return;
        }
        if (!strings.add(text)) {
            return;
        }
        namesClassFiles |= text.endsWith(".class");
        if (text.contains("META-INF/services")) {
            grant(Ability.LOADS_SERVICES, user);
        }
        NameFinder.Found found = finder.find(text, true);
        Reason reason = Reason.inferred("named by a string in", user);
        for (ProgramClass type : found.classes()) {
            named.putIfAbsent(type, reason);
            tracer.keep(type, reason); // it may only be probed for
        }
        words.addAll(isProse(text) ? Set.of() : found.words());
        found.packages().forEach(name -> packages.putIfAbsent(name, user));
        found.stems().forEach(stem -> stems.putIfAbsent(stem, user));
    }

    @Override
    public void words(String text) {
        if (compared.add(text)) {
            namesClassFiles |= text.endsWith(".class");
            words.addAll(text.contains(" ") ? Set.of() : finder.find(text, true).words());
        }
    }

    boolean hasString(String text) {
        return strings.contains(text) || compared.contains(text);
    }

    /** A sentence names no member, unlike a template, a list or a line of code. */
    private static boolean isProse(String text) {
        return PROSE.matcher(text).matches();
    }

    /** Does anything look at the declarations in Kotlin's metadata, rather than only at whether a class has any? */
    boolean readsKotlinMetadata() {
        ProgramClass metadata = program.find("kotlin/Metadata");
        ProgramMember data = metadata == null ? null : metadata.members.get("d1:()[Ljava/lang/String;");
        return data == null || !data.users.isEmpty() || hasString("d1");
    }

    @Override
    public void literal(ProgramClass type, Item user) {
        expose(type, ProgramClass.Exposure.HANDED, Reason.inferred("its class literal is passed on by", user));
    }

    @Override
    public void mention(ProgramClass type) {
        mentioned.add(type);
    }

    @Override
    public void libraryCall(ProgramClass declarer, Reference call, ProgramMember caller) {
        if (Names.isGuard(caller.owner.name)) {
            return;
        }
        Lookup lookup = Lookup.of(declarer.name, call.name(), call.descriptor());
        if (lookup != null) {
            sites.add(new Lookup.Site(caller, call.owner(), call.name(), call.descriptor(), lookup));
        }
        // Every lambda names its factory as a handle. Only a call from code makes an instance that no instruction
        // shows.
        boolean isBootstrap = declarer.name.endsWith("/LambdaMetafactory")
                && caller.references.contains(
                        new Reference(Reference.Kind.HANDLE, call.owner(), call.name(), call.descriptor()));
        if (!isBootstrap && calls.add(declarer.name + '.' + call.name())) {
            calledPackages.putIfAbsent(declarer.packageName(), caller);
            calledPackages.putIfAbsent(declarer.name, caller);
            for (Ability ability : Ability.shownBy(declarer.name, call.name())) {
                grant(ability, caller);
            }
        }
    }
}
