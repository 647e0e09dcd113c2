import Handlebars from 'handlebars';

type Code = string | Code[] | object;

/** The parts of Handlebars' code generator that are used here. It has no types of its own. */
interface Generator {
  compiler: new () => Generator;
  popStack(): Code;
  push(code: Code): void;
  nameLookup(parent: Code, name: string, kind: string): Code;
  invokeKnownHelper(parameters: number, name: string): void;
}
const { JavaScriptCompiler } = Handlebars as unknown as { JavaScriptCompiler: new () => Generator };

const IS_FILLED = '(value) => (Array.isArray(value) ? value.length > 0 : value)';

/**
 * Handlebars guards every look-up against templates from strangers, and runs `if` through several wrappers. That is
 * most of the time of a page. All of our templates are our own, so this generates plain property reads and conditions.
 */
class QuickCompiler extends JavaScriptCompiler {
  override compiler = QuickCompiler;

  override nameLookup(parent: Code, name: string): Code {
    return [parent, `[${JSON.stringify(name)}]`];
  }

  override invokeKnownHelper(parameters: number, name: string): void {
    if (name !== 'if' && name !== 'unless') return super.invokeKnownHelper(parameters, name);
    const [, otherwise, then, condition] = [this.popStack(), this.popStack(), this.popStack(), this.popStack()];
    const [yes, no] = (name === 'if' ? [then, otherwise] : [otherwise, then]).map(blockCall);
    this.push([`((${IS_FILLED})(`, condition, ') ? ', yes!, ' : ', no!, ')']);
  }
}

function blockCall(program: Code | undefined): Code {
  return program ? [program, '(depth0)'] : '""';
}

export function quickHandlebars(): typeof Handlebars {
  return Object.assign(Handlebars.create(), { JavaScriptCompiler: QuickCompiler });
}
