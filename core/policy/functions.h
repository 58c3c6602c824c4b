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
        /// Limited to what the providers allow in a function name.
        std::string name;
        std::string description;
        /// A JSON schema, always of type object.
        Json parameters;

        /// The MCP tool's name. Empty for "act".
        std::string tool = {};
        /// The action's schema is a union, which providers accept only nested, so it goes under "action".
        bool isWrapped = false;
        SchemaDocument schema = {};
    };

    Functions(const Description &description, const Json &tools);

    const std::vector<Function> &all() const { return m_functions; }
    bool areTools() const { return m_areTools; }

    /// Errors are written for the model to read.
    Result<Json> actionOf(const FunctionCall &call) const;
    /// Reads the last JSON object in `text` that is an action or a call. ErrorCode::NotFound if `text` has no
    /// object.
    Result<Json> actionInText(const QString &text) const;

    FunctionCall callOf(const Json &action) const;
    /// The action as a model without function calling should write it.
    QString textOf(const Json &action) const;
    /// Tells a model without function calling how to write actions.
    QString instructions() const;

private:
    Result<Json> actionInObject(const Json &object) const;

    std::vector<Function> m_functions;
    bool m_areTools;
};

} // namespace es
