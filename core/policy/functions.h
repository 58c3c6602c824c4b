#pragma once

#include "core/client/request.h"
#include "core/schema/schema.h"

namespace es {

struct FunctionCall
{
    std::string name;
    Json arguments;
    /// Members that the provider wants back with the call, such as Gemini's signature.
    Json returned = {};
};

/// An environment's actions as functions that a model can call: each MCP tool, or else one named "act".
class Functions
{
public:
    struct Function
    {
        /// As the providers allow it.
        std::string name;
        std::string description;
        /// Always of an object.
        Json parameters;

        /// Empty for "act".
        std::string tool = {};
        /// The action's schema is a union, which providers take only below a member.
        bool isWrapped = false;
        SchemaDocument schema = {};
    };

    Functions(const Description &description, const Json &tools);

    const std::vector<Function> &all() const { return m_functions; }
    bool areTools() const { return m_areTools; }

    /// Errors are written for the model to read.
    Result<Json> actionOf(const FunctionCall &call) const;
    /// From the last JSON object in `text` that is an action or a call. ErrorCode::NotFound if it has no
    /// object.
    Result<Json> actionInText(const QString &text) const;

    FunctionCall callOf(const Json &action) const;
    /// The action as a model that calls no functions is to write it.
    QString textOf(const Json &action) const;
    /// Tells such a model how.
    QString instructions() const;

private:
    Result<Json> actionInObject(const Json &object) const;

    std::vector<Function> m_functions;
    bool m_areTools;
};

} // namespace es
