#pragma once

#include "core/project/project.h"

namespace es {

/// Returns `dockerfile` with `base` as each stage's base image, or `builder` as the first stage's. An empty
/// name changes nothing. Flags, stage names and stages built on an earlier one or on scratch stay.
QString withBaseImages(const QString &dockerfile, const QString &base, const QString &builder);

/// `dockerfile` with the variable set to a plain word in the image that it makes.
QString withVariable(const QString &dockerfile, const QString &name, const QString &value);

/// Gives the last stage the name `fallback` unless it has one, and returns its name.
QString nameLastStage(QString &dockerfile, const QString &fallback);

/// What a Dockerfile says of its image: the last stage, and those that it builds on.
struct ImageFacts
{
    static ImageFacts read(const QString &dockerfile);

    bool hasStage = false;
    /// ENTRYPOINT and CMD as one command line, without JSON's brackets and quotes.
    QString command = {};
    Variables variables = {};
    QList<int> exposedPorts = {};
    /// These two cover all stages: the names of the ARGs, and what COPY and ADD take from the context.
    QStringList arguments = {};
    QStringList copied = {};
    /// The first line, from 1, that begins with no instruction; 0 if there is none.
    int strayLine = 0;
};

/// `text` with $NAME and ${NAME:-default} filled in.
QString withValues(const QString &text, const Variables &variables);

/// The port that a server's command line names, or 0.
int portInCommand(const QString &command);

} // namespace es
