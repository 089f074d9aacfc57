package dev.phin.shrink;

import dev.phin.archive.Container;
import dev.phin.shrink.edit.Accessors;
import dev.phin.shrink.edit.Attributes;
import dev.phin.shrink.edit.Bridges;
import dev.phin.shrink.edit.ClassEditor;
import dev.phin.shrink.edit.Guards;
import dev.phin.shrink.edit.Hazards;
import dev.phin.shrink.edit.Visibility;
import dev.phin.shrink.merge.Groups;
import dev.phin.shrink.program.Families;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.Readers;
import dev.phin.shrink.rename.Naming;
import dev.phin.shrink.rename.Renamer;
import dev.phin.shrink.rules.Directives;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.Remapper;

/** Decides how what stays is changed, once nothing more is found. */
final class Planner {
    private final Program program;
    private final List<ProgramClass> kept;
    private final Readers readers;
    private final Shrinker.Request request;
    private final Directives directives;

    Planner(
            Program program,
            List<ProgramClass> kept,
            Readers readers,
            Shrinker.Request request,
            Directives directives) {
        this.program = program;
        this.kept = kept;
        this.readers = readers;
        this.request = request;
        this.directives = directives;
    }

    ProgramEdits plan(Guards guards, List<Container> writable, boolean fixesPackages) throws IOException {
        boolean renames = request.renames(directives);
        boolean optimizes = request.optimizes(directives);
        Attributes attributes = null;
        Naming naming = null;
        Groups groups = Groups.none();
        List<ClassEditor.Edit> edits = new ArrayList<>();
        if (renames || optimizes) {
            boolean filters = request.rulesOnly() && renames;
            attributes = new Attributes(
                    program, readers, !request.forSize() && !filters, filters ? directives::keepsAttribute : null);
            kept.stream()
                    .filter(type -> renames && !type.isWhole && !allows("rename", type))
                    .forEach(Planner::fixNames);
            Families families = new Families(kept);
            Visibility visibility = new Visibility(program, kept, families, readers, request.rulesOnly());
            Predicate<ProgramClass> movable = type -> !fixesPackages
                    && visibility.canMove(type)
                    && !directives.keepsPackage(type.packageName().replace('/', '.'));
            edits.add(visibility);
            if (optimizes) {
                Hazards hazards = new Hazards(program, kept);
                edits.add(new Accessors(program, kept, families, visibility, hazards, type -> allows("inline", type)));
                edits.add(new Bridges(kept, families, hazards, type -> allows("inline", type)));
                // Only a mapping can tell where the frames of a merged class came from.
                groups = renames
                        ? Groups.choose(program, kept, families, hazards, movable.and(type -> allows("merge", type)))
                        : groups;
            }
            naming = renames ? new Naming(program, kept, families, groups, movable) : null;
        }
        return new ProgramEdits(
                program,
                new ClassEditor(program, guards, readers, attributes, edits),
                new Finisher(program, groups, optimizes, naming == null ? null : new Renamer(naming)),
                request.platforms(),
                guards.files(
                        program,
                        writable,
                        naming == null ? new Remapper(Opcodes.ASM9) {} : naming.remapper("", Map.of())));
    }

    private boolean allows(String change, ProgramClass type) {
        return request.gate().test(change, type.name);
    }

    static void fixNames(ProgramClass type) {
        type.keepsName = true;
        type.members.values().forEach(member -> member.keepsName = true);
    }
}
