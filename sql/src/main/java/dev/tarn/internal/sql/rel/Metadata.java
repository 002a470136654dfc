package dev.tarn.internal.sql.rel;

import com.google.common.collect.ImmutableList;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.metadata.RelMetadataQueryBase;
import org.apache.calcite.sql.SqlExplainLevel;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Answers Calcite's questions about operators with "unknown". Its own handlers are compiled by Janino on first use, which takes
 * longer than a query. So there are none, and each question that its builder or our choice of its rules asks is answered here.
 */
public class Metadata extends RelMetadataQuery {
    /** Calcite's builder, with every simplification off. */
    public static final UnaryOperator<RelBuilder.Config> PLAIN_BUILDER = config -> config.withSimplify(false)
            .withSimplifyValues(false)
            .withBloat(-1)
            .withPushJoinCondition(false)
            .withPreventEmptyFieldList(false);

    protected Metadata() {
        super(new MetadataHandlerProvider() {
            @Override
            @SuppressWarnings("NullAway")
            public <H extends MetadataHandler<?>> H handler(Class<H> kind) {
                return null;
            }
        });
    }

    /** Returns a cluster for operators that are not yet being optimized. */
    public static RelOptCluster newCluster() {
        return newCluster(Metadata::new);
    }

    /** A cluster keeps its metadata, so one thread at a time may work in it. */
    public static RelOptCluster newCluster(Supplier<RelMetadataQuery> metadata) {
        RelOptCluster cluster =
                RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), Rex.BUILDER);
        // Making a cluster sets this on the caller's thread, which is not ours to mark.
        RelMetadataQueryBase.THREAD_PROVIDERS.remove();
        cluster.setMetadataQuerySupplier(metadata);
        return cluster;
    }

    @Override
    public @Nullable ImmutableList<RelCollation> collations(RelNode rel) {
        return null;
    }

    /** Calcite asks when it logs a plan. */
    @Override
    public Boolean isVisibleInExplain(RelNode rel, SqlExplainLevel level) {
        return true;
    }

    @Override
    public @Nullable Double getMinRowCount(RelNode rel) {
        return null;
    }

    @Override
    public @Nullable Double getMaxRowCount(RelNode rel) {
        return null;
    }

    @Override
    public @Nullable Boolean areColumnsUnique(RelNode rel, ImmutableBitSet columns) {
        return areColumnsUnique(rel, columns, false);
    }

    @Override
    public @Nullable Boolean areColumnsUnique(RelNode rel, ImmutableBitSet columns, boolean ignoreNulls) {
        return null;
    }
}
