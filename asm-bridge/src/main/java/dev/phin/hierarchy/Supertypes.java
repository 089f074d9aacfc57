package dev.phin.hierarchy;

import dev.phin.hierarchy.Header.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** The index as one class sees it: its own file stands for its name, whatever other versions there are. */
final class Supertypes {
    private static final Set<String> BASE_PACKAGES = Object.class.getModule().getPackages();

    /** Parts of {@code java.base} that later releases removed, or have announced that they will. */
    private static final String[] REMOVED = {
        "java/lang/Compiler", "java/lang/SecurityManager", "java/security/AccessControl", "java/util/jar/Pack200"
    };

    final Header self;
    private final ClassNode node;
    private final ClassIndex index;
    private final Map<String, List<String>> chains = new HashMap<>();
    private @Nullable Members ownMembers;

    /** Nothing describes the releases before 8, so a class that runs there counts only on what its methods name. */
    private final @Nullable List<MethodNode> oldMethods;

    private @Nullable NamedClasses named;

    Supertypes(ClassNode node, ClassIndex index) {
        this.node = node;
        int version = node.version & 0xFFFF;
        this.index = index.seenFrom(version);
        oldMethods = index.predatesReleases(version) ? List.copyOf(node.methods) : null;
        self = new Header(node.name, Origin.INPUT, node.access, node.superName, node.interfaces);
    }

    /** The header, even from a dependency. Good for a guess that is checked later, never for a fact. */
    @Nullable
    Header likely(String name) {
        if (name.equals(self.name())) {
            return self;
        }
        return name.startsWith("[") ? null : index.header(name);
    }

    /** The header, if it comes from the input or the JDK. */
    @Nullable
    Header trusted(String name) {
        Header header = likely(name);
        return header == null || header.origin() == Origin.DEPENDENCY ? null : header;
    }

    Members members(Header header) {
        if (!header.name().equals(self.name())) {
            return index.members(header);
        }
        if (ownMembers == null) {
            ownMembers = Members.of(node);
        }
        return ownMembers;
    }

    boolean isPlatform(String name) {
        if (!name.startsWith("java/")) {
            return false;
        }
        for (String removed : REMOVED) {
            if (name.startsWith(removed)) {
                return false;
            }
        }
        if (oldMethods != null) {
            named = named == null ? new NamedClasses(oldMethods) : named;
            if (!named.contains(name)) {
                return false;
            }
        }
        Header header = index.header(name);
        return header != null
                && header.origin() == Origin.JDK
                && header.isPublic()
                && BASE_PACKAGES.contains(Jdk.packageOf(name));
    }

    /** The class and its superclasses, as far as they are trusted. The chain is whole if it ends in Object. */
    List<String> chain(String name) {
        List<String> chain = chains.get(name);
        if (chain == null) {
            chain = walk(name, true);
            chains.put(name, chain);
        }
        return chain;
    }

    List<String> likelyChain(String name) {
        return walk(name, false);
    }

    static boolean isWhole(List<String> chain) {
        return chain.getLast().equals(ClassHierarchy.OBJECT);
    }

    private List<String> walk(String name, boolean trustedOnly) {
        List<String> chain = new ArrayList<>(4);
        for (String at = name; at != null && !chain.contains(at); ) {
            chain.add(at);
            if (at.equals(ClassHierarchy.OBJECT)) {
                break;
            }
            Header header = trustedOnly ? trusted(at) : likely(at);
            at = header == null ? null : header.superName();
        }
        return chain;
    }

    /** The type and all that it extends or implements, as far as they are trusted; the JDK's only if asked. */
    List<String> closure(String name, boolean throughJdk) {
        List<String> found = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        found.add(name);
        seen.add(name);
        for (int i = 0; i < found.size(); i++) {
            Header header = trusted(found.get(i));
            if (header == null || (header.origin() == Origin.JDK && !throughJdk)) {
                continue;
            }
            if (header.superName() != null && seen.add(header.superName())) {
                found.add(header.superName());
            }
            for (String implemented : header.interfaces()) {
                if (seen.add(implemented)) {
                    found.add(implemented);
                }
            }
        }
        return found;
    }
}
