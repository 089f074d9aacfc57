package dev.phin.it.generated;

import dev.phin.ir.Block;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.transform.extract.Extractor;
import dev.phin.transform.extract.Survey;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Extracts stretches of blocks with holes in them, which {@code split} would seldom choose but must be able to. */
final class RandomRegions implements Pass {
    static final String NAME = "random-regions";

    @Override
    public boolean isForSize() {
        return true;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String description() {
        return "extracts at random";
    }

    @Override
    public void run(Function function, Context context) {
        if (function.origin() != null || Extractor.obstacleIn(function.owner()) != null) {
            return;
        }
        Random random =
                new Random(function.descriptor().hashCode() + function.blocks().size());
        Extractor extractor = new Extractor(function);
        for (int round = 0; round < 2; round++) {
            function.renumber();
            for (Block block : function.blocks()) {
                List<Inst> insts = block.insts();
                Inst cut = insts.get(random.nextInt(insts.size()));
                if (cut != block.first() && cut != block.last() && cut != block.thrower()) {
                    block.splitBefore(cut);
                }
            }
            if (random.nextInt(8) == 0) {
                extractor.demoteVariables(_ -> random.nextInt(4) > 0);
            }
            if (random.nextInt(8) == 0) {
                extractor.eraseTypes();
            }
            Survey survey = extractor.survey();
            extractor.extract(choose(function.blocks(), survey, random), survey);
        }
        extractor.finish();
        context.changed(function, 0);
    }

    private static List<List<Block>> choose(List<Block> blocks, Survey survey, Random random) {
        List<List<Block>> regions = new ArrayList<>();
        for (int start = 1; start < blocks.size(); start++) {
            int end = Math.min(blocks.size(), start + 1 + random.nextInt(1 + random.nextInt(30)));
            List<Block> region = new ArrayList<>(blocks.subList(start, end));
            boolean hasHoles = random.nextInt(3) == 0;
            region.removeIf(block -> hasHoles && random.nextInt(4) == 0);
            if (!region.isEmpty() && survey.judge(region).obstacle() == null) {
                regions.add(region);
                start = end - 1;
            }
        }
        return regions;
    }
}
