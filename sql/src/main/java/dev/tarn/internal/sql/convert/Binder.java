package dev.tarn.internal.sql.convert;

import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.sql.resolve.QueryResolver;
import dev.tarn.internal.sql.resolve.ResolvedQuery;
import dev.tarn.internal.sql.validate.Validator;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.sql.SqlNode;

/** Runs Calcite's validator and converter on one query. */
public final class Binder {

    private Binder() {}

    /** The result may have more columns than names, which only ORDER BY needed. */
    public static Relation bind(SqlNode query, QueryResolver resolver) {
        ResolvedQuery resolved = resolver.resolve(query);
        CalciteCatalogReader catalog = Validator.catalogOf(resolver.relations().leaves());
        Validator validator = new Validator(catalog);
        SqlNode valid = validator.check(resolved.node());
        return new Relation(
                new Converter(validator, catalog, resolver.relations().cluster()).convert(valid), resolved.names());
    }
}
